import gc
import os

import pytest

from citeproof_gather.provider import Ask
from citeproof_models.search_settings import SearchProviderName
from citeproof_runtime.failures import TerminalError
from tests.fakes.search import FakeSearxng
from tests.fakes.socks import socks_proxy


@pytest.fixture(autouse=True)
def no_inherited_proxy(monkeypatch):
    for name in [name for name in os.environ if name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)


async def test_claude_is_called_through_a_socks_proxy(bench, claude):
    async with socks_proxy(claude) as (url, ports):
        bench.set({"ALL_PROXY": url})
        await bench.ask(await bench.job())
        await bench.gateway.close()
    assert ports == [claude.port]


async def test_a_search_goes_through_a_socks_proxy(bench, on_loopback):
    searxng = on_loopback(FakeSearxng())
    async with socks_proxy(searxng) as (url, ports):
        bench.set(searxng.environment | {"ALL_PROXY": url, "CITEPROOF_LOOPBACK_ONLY": "0"})
        found = await bench.web.providers[SearchProviderName.SEARXNG](await bench.job(), Ask(("ferry",), 1))
        await bench.web.close()
    assert (ports, found.tool_errors) == ([searxng.port], ())


# The SDK's half-made client complains when it is collected.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
async def test_a_proxy_of_an_unknown_kind_is_named(bench, claude):
    bench.set({"ALL_PROXY": f"socks://127.0.0.1:{claude.port}"})
    with pytest.raises(TerminalError, match=r"ALL_PROXY.*socks5://"):
        await bench.ask(await bench.job())
    gc.collect()
