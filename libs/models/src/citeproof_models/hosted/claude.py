"""The adapter for Claude. Importing its SDK takes most of a second, so the gateway imports this on first use."""

import json
import re

import anthropic
import httpx2
from pydantic import BaseModel

from citeproof_models import provider_http
from citeproof_models.calls import ClosedDomainsError, OutOfMoneyError, UnknownOutcomeError
from citeproof_models.hosted import claude_replies, claude_requests
from citeproof_models.hosted.prompts import Json, Prompt
from citeproof_models.model_settings import ModelSettings
from citeproof_models.prices import TokenUsage
from citeproof_runtime.failures import SoftError

_NOT_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)
_OUT_OF_MONEY = (
    "enforced_spend_limit_reached",
    "contract_spend_limit_reached",
    "billing_error",
    "credit balance is too low",
    "You have reached your specified",
)
# An error inside a stream comes after HTTP status 200. These are the statuses that it would have had before.
_STATUS_BY_ERROR_TYPE = {"invalid_request_error": 400, "request_too_large": 413, "rate_limit_error": 429}
_CLOSED_DOMAINS = re.compile(r"not accessible to our user agent:(.*)", re.DOTALL)
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)+")


class ClaudeAdapter:
    def __init__(self, settings: ModelSettings) -> None:
        key = settings.anthropic_api_key.get_secret_value() if settings.anthropic_api_key else ""
        self._server = provider_http.ServerErrors("Claude", "ANTHROPIC", key)
        self._client = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=settings.base_url,
            timeout=httpx2.Timeout(settings.model_timeout_seconds, connect=10),
            # The meter retries and makes the spans.
            max_retries=0,
            open_telemetry=False,
        )

    def structured(self, prompt: Prompt, shape: type[BaseModel]) -> Json:
        return claude_requests.with_schema(prompt, anthropic.transform_schema(shape))

    async def send(self, request: Json) -> Json:
        """Send the request. It is streamed, so that a long research turn does not look like a dead connection."""
        try:
            async with self._client.messages.stream(**request) as stream:
                if provider_http.is_web_page(stream.response.headers):
                    raise self._server.web_page_error()
                # Some proxies ignore `stream`. The reply is billed all the same.
                if stream.response.headers.get("content-type", "").startswith("application/json"):
                    return _parse_message(await stream.response.aread())
                events = {event.type async for event in stream}
                # The SDK takes a stream that ends early for a whole message, with too low a usage.
                if "message_delta" not in events or stream.current_message_snapshot.stop_reason is None:
                    raise UnknownOutcomeError("Claude's reply ended early")
                return (await stream.get_final_message()).to_dict(mode="json", warnings=False)
        except anthropic.APIStatusError as error:
            raise _classify_error(self._server, error) from error
        except (anthropic.APIConnectionError, httpx2.RequestError, json.JSONDecodeError) as error:
            raise provider_http.transport_error(
                "Claude", error, sent=not isinstance(error.__cause__, _NOT_SENT)
            ) from error

    def usage(self, body: Json) -> TokenUsage:
        return claude_replies.usage(body)

    def stated_cost(self, body: Json) -> None:
        return None

    def text(self, request: Json, body: Json) -> str:
        if reason := claude_replies.unfinished_reason(body):
            raise SoftError(reason)
        return claude_replies.parse_turn([body]).text

    async def close(self) -> None:
        await self._client.close()


def _parse_message(body: bytes) -> Json:
    message = json.loads(body)
    if not (isinstance(message, dict) and all(message.get(name) for name in ("stop_reason", "usage"))):
        raise UnknownOutcomeError("Claude's reply is not a valid message")
    return message


def _classify_error(server: provider_http.ServerErrors, error: anthropic.APIStatusError) -> Exception:
    details = error.body.get("error") if isinstance(error.body, dict) else None
    message = str(details.get("message", "")) if isinstance(details, dict) else ""
    if error.status_code == 402 or any(sign in str(details) for sign in _OUT_OF_MONEY):
        return OutOfMoneyError()
    if closed := _CLOSED_DOMAINS.search(message):
        return ClosedDomainsError(frozenset(_DOMAIN.findall(closed[1].lower())))
    status = _STATUS_BY_ERROR_TYPE.get(str(error.type), 500) if error.status_code == 200 else error.status_code
    return server.refusal(status, message, error.response.headers)
