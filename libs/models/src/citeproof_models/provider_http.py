"""HTTP calls to paid providers: retries, and failures classified by whether they were billed and can be retried."""

import re
from asyncio import sleep
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx

from citeproof_contracts.errors import Code
from citeproof_models.calls import (
    PromptTooLongError,
    ProviderUnavailableError,
    ProviderUnreachableError,
    UnknownOutcomeError,
)
from citeproof_runtime.failures import RetryableError, SoftError, TerminalError, redacted

Result = TypeVar("Result")

ATTEMPTS = 3
MAX_PAUSE_SECONDS = 60
MAX_RETRY_AFTER_SECONDS = 900
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_TRANSIENT_STATUSES = {408, 409, 429}
_FILTERED = re.compile(r"content.(filter|management.policy|policy)|requires moderation|flagged", re.IGNORECASE)
_TOO_LONG = re.compile(r"context.(length|size|window)|max_model_len|(prompt|input) is too long", re.IGNORECASE)
_OVER_RATE_LIMIT = re.compile(r"request (is )?too large", re.IGNORECASE)
_CAUSES: dict[type[RetryableError], str] = {
    ProviderUnreachableError: "the provider could not be reached",
    UnknownOutcomeError: "the provider gave no whole reply",
}


async def with_retries(attempt: Callable[[], Awaitable[Result]], retry_seconds: float) -> Result:
    """Retry a call here, so that it does not use up its stage's attempts. A long wait is left to the stage."""
    tried = 0
    while True:
        try:
            return await attempt()
        except RetryableError as error:
            if (error.retry_after or 0) > MAX_PAUSE_SECONDS:
                raise
            if tried + 1 == ATTEMPTS:
                raise ProviderUnavailableError(public_reason(error)) from error
            await sleep(max(error.retry_after or 0, retry_seconds * 2**tried))
            tried += 1


def public_reason(error: RetryableError) -> str:
    """Return a reason for a report's `unchecked` list, which must not show a provider's figures or wording."""
    return _CAUSES.get(type(error), "the provider is overloaded")


@contextmanager
def proxy_settings_checked() -> Iterator[None]:
    """Wrap the creation of an HTTP client, which fails if a proxy variable has a scheme such as `socks://`."""
    try:
        yield
    except ValueError as error:
        needs = "ALL_PROXY, HTTPS_PROXY and HTTP_PROXY must start with http://, https://, socks5:// or socks5h://"
        raise TerminalError(Code.RESEARCH_NOT_CONFIGURED, needs) from error


async def post(client: httpx.AsyncClient, url: str, *, provider: str, **request: Any) -> httpx.Response:
    return await send_request(client, "POST", url, provider=provider, **request)


async def send_request(
    client: httpx.AsyncClient, method: str, url: str, *, provider: str, **request: Any
) -> httpx.Response:
    try:
        return await client.request(method, url, **request)
    except httpx.RequestError as error:
        raise transport_error(provider, error, sent=not isinstance(error, _NOT_SENT)) from error


def transport_error(provider: str, error: BaseException, *, sent: bool) -> RetryableError:
    if sent:
        return UnknownOutcomeError(f"{provider} gave no whole reply ({type(error).__name__})")
    return ProviderUnreachableError(f"{provider} could not be reached ({type(error).__name__})")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the Retry-After header in seconds. It is capped, because the sweeper soon picks up a silent run."""
    value, seconds = headers.get("retry-after", ""), None
    try:
        seconds = float(value)
    except ValueError:
        with suppress(ValueError, TypeError):
            seconds = (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return None if seconds is None else max(0, min(seconds, MAX_RETRY_AFTER_SECONDS))


@dataclass(frozen=True)
class ServerErrors:
    """Builds the errors for one model server. `settings` is the prefix of its environment variables."""

    name: str
    settings: str
    key: str = field(repr=False)

    def refusal(self, status: int, message: str, headers: Mapping[str, str]) -> Exception:
        """Return the error for an HTTP status.

        A prompt that is too long, or that a content filter blocks, fails only one question. Any other bad request is
        terminal, since it would recur on every call of its task.
        """
        # A proxy's keys have no known form, and it may repeat them.
        description = redacted(
            f"{self.name} answered {status}: {message.replace(self.key, '***') if self.key else message}"
        )
        if status == 429 and _OVER_RATE_LIMIT.search(message):
            return PromptTooLongError("the text is too long for the account's rate limit")
        if status in _TRANSIENT_STATUSES or status >= 500:
            return RetryableError(description, retry_after=retry_after(headers))
        if _FILTERED.search(message):
            return SoftError("the provider's content filter blocked the text")
        if status == 413 or _TOO_LONG.search(message):
            return PromptTooLongError()
        if status == 401:
            return TerminalError("provider_unauthorized", f"{self.name} refused {self.settings}_API_KEY")
        if status == 404:
            return TerminalError(
                "unsupported_model", f"check the model's name and {self.settings}_BASE_URL. {description}"
            )
        return TerminalError("provider_unauthorized" if status == 403 else "provider_rejected", description)

    def web_page_error(self) -> TerminalError:
        """Return the error for a web page sent in place of an API reply. No model ran, so nothing was billed."""
        return TerminalError("provider_rejected", f"{self.settings}_BASE_URL leads to a web page, not to a model's API")


def is_web_page(headers: Mapping[str, str]) -> bool:
    return headers.get("content-type", "").startswith("text/html")
