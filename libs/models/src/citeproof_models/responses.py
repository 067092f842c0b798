"""Sorting a paid provider's HTTP failures by whether they were billed, and whether retrying can help."""

from asyncio import sleep
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx

from citeproof_models.calls import UnavailableError, UnknownOutcomeError, UnreachedError
from citeproof_runtime.failures import RetryableError, SoftError, TerminalError, redacted

Result = TypeVar("Result")

ATTEMPTS = 3
LONGEST_PAUSE_SECONDS = 60
LONGEST_WAIT_SECONDS = 900
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_PASSING = {408, 409, 429}
_CAUSES: dict[type[RetryableError], str] = {
    UnreachedError: "the provider could not be reached",
    UnknownOutcomeError: "the provider gave no whole reply",
}


async def with_retries(attempt: Callable[[], Awaitable[Result]], retry_seconds: float) -> Result:
    """One call is retried in place, sparing its stage's attempts. Only a long wait is left to the stage."""
    tried = 0
    while True:
        try:
            return await attempt()
        except RetryableError as error:
            if (error.retry_after or 0) > LONGEST_PAUSE_SECONDS:
                raise
            if tried + 1 == ATTEMPTS:
                raise UnavailableError(cause_of(error)) from error
            await sleep(max(error.retry_after or 0, retry_seconds * 2**tried))
            tried += 1


def cause_of(error: RetryableError) -> str:
    """Fit for `unchecked`, which shows no figure or wording of a provider's."""
    return _CAUSES.get(type(error), "the provider is overloaded")


async def post(client: httpx.AsyncClient, url: str, *, provider: str, **request: Any) -> httpx.Response:
    return await sent(client, "POST", url, provider=provider, **request)


async def sent(client: httpx.AsyncClient, method: str, url: str, *, provider: str, **request: Any) -> httpx.Response:
    try:
        return await client.request(method, url, **request)
    except httpx.RequestError as error:
        raise broken(provider, error, sent=not isinstance(error, _NOT_SENT)) from error


def broken(provider: str, error: BaseException, *, sent: bool) -> RetryableError:
    if sent:
        return UnknownOutcomeError(f"{provider} gave no whole reply ({type(error).__name__})")
    return UnreachedError(f"{provider} could not be reached ({type(error).__name__})")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The header's seconds, or the time until its date. The wait is bounded, as a silent run is soon swept."""
    value, seconds = headers.get("retry-after", ""), None
    try:
        seconds = float(value)
    except ValueError:
        with suppress(ValueError, TypeError):
            seconds = (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return None if seconds is None else max(0, min(seconds, LONGEST_WAIT_SECONDS))


@dataclass(frozen=True)
class ModelServer:
    """How a model server's failures are worded. `settings` is the prefix of its variables."""

    name: str
    settings: str
    key: str = field(repr=False)

    def refusal(self, status: int, message: str, headers: Mapping[str, str], *, too_long: bool) -> Exception:
        """A prompt that is too long loses one question. Any other bad request would recur on every call of its task."""
        # A proxy's keys have no known form, and it may repeat them.
        said = redacted(f"{self.name} answered {status}: {message.replace(self.key, '***') if self.key else message}")
        if status in _PASSING or status >= 500:
            return RetryableError(said, retry_after=retry_after(headers))
        if too_long or status == 413:
            return SoftError("the text is too long for the model")
        if status == 401:
            return TerminalError("provider_unauthorized", f"{self.name} refused {self.settings}_API_KEY")
        if status == 404:
            return TerminalError("unsupported_model", f"check the model's name and {self.settings}_BASE_URL. {said}")
        return TerminalError("provider_unauthorized" if status == 403 else "provider_rejected", said)

    def impostor(self) -> TerminalError:
        """A web page in place of a reply: no model ran, so nothing was billed."""
        return TerminalError("provider_rejected", f"{self.settings}_BASE_URL leads to a web page, not to a model's API")


def is_web_page(headers: Mapping[str, str]) -> bool:
    return headers.get("content-type", "").startswith("text/html")
