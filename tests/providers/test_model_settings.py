"""Mistakes in a model server's settings: the error names the setting, costs nothing, and never shows the key."""

import pytest
from pydantic import ValidationError

from citeproof_gather.web.settings import WebSettings
from citeproof_models.model_settings import ModelSettings
from citeproof_runtime.failures import TerminalError
from citeproof_runtime.settings import describe_settings_error

KEY = "plain0123456789"
PATHS = {"ANTHROPIC": "/v1/messages", "OPENAI": "/chat/completions"}


@pytest.fixture(params=[("claude", "ANTHROPIC"), ("compatible", "OPENAI")], ids=lambda pair: pair[0])
def prefix(request, bench, site):
    """Point a provider at `site` and return its variables' prefix. The key has stray white space, as if from a file."""
    fake, prefix = request.param
    request.getfixturevalue(fake)
    bench.set({f"{prefix}_BASE_URL": site.url, f"{prefix}_API_KEY": f" {KEY}\n"})
    return prefix


@pytest.mark.parametrize(
    ("status", "content_type", "code", "named"),
    [
        (401, "application/json", "provider_unauthorized", "{}_API_KEY"),
        (403, "application/json", "provider_unauthorized", "is barred"),
        (400, "application/json", "provider_rejected", "is barred"),
        (404, "application/json", "unsupported_model", "{}_BASE_URL"),
        (200, "text/html; charset=utf-8", "provider_rejected", "{}_BASE_URL"),
    ],
)
async def test_a_wrong_key_or_address_fails_at_once(bench, site, prefix, status, content_type, code, named):
    site.serve(PATHS[prefix], {"error": {"message": f"{KEY} is barred"}}, content_type, status)
    with pytest.raises(TerminalError, match=named.format(prefix)) as raised:
        await bench.ask(job := await bench.job())
    assert (raised.value.code, KEY in str(raised.value), await bench.cost(job)) == (code, False, 0)
    assert [request.headers["authorization"] for request in site.requests] == [f"Bearer {KEY}"]


@pytest.mark.parametrize(
    ("settings", "variable"), [(ModelSettings, "ANTHROPIC_API_KEY"), (WebSettings, "CITEPROOF_BRAVE_API_KEY")]
)
def test_a_key_that_no_header_can_carry_is_refused_unseen(monkeypatch, settings, variable):
    monkeypatch.setenv(variable, f"“{KEY}”")
    with pytest.raises(ValidationError) as raised:
        settings()
    assert (variable in describe_settings_error(raised.value), KEY in describe_settings_error(raised.value)) == (
        True,
        False,
    )
