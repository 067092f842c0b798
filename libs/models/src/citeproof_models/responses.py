"""Sorting a paid provider's HTTP failures by whether they were billed, and whether retrying can help."""

from asyncio import sleep
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx

from citeproof_models.calls import UnavailableError, UnknownOutcomeError
from citeproof_runtime.failures import RetryableError, SoftError, TerminalError, redacted

Result = TypeVar("Result")

ATTEMPTS = 3
LONGEST_PAUSE_SECONDS = 60
LONGEST_WAIT_SECONDS = 900
_NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_PASSING = {408, 409, 429}
_TERMINAL = {401: "provider_unauthorized", 403: "provider_unauthorized", 404: "unsupported_model"}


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
                # The cause alone, as a report shows no figure or wording of a provider's.
                raise UnavailableError("the provider is overloaded or out of reach") from error
            await sleep(max(error.retry_after or 0, retry_seconds * 2**tried))
            tried += 1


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
    return RetryableError(f"{provider} could not be reached ({type(error).__name__})")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The header's seconds, or the time until its date. The wait is bounded, as a silent run is soon swept."""
    value, seconds = headers.get("retry-after", ""), None
    try:
        seconds = float(value)
    except ValueError:
        with suppress(ValueError, TypeError):
            seconds = (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    return None if seconds is None else max(0, min(seconds, LONGEST_WAIT_SECONDS))


def refusal(provider: str, status: int, message: str, headers: Mapping[str, str], *, too_long: bool) -> Exception:
    """A prompt that is too long loses one question. Any other bad request would recur on every call of its task."""
    said = redacted(f"{provider} answered {status}: {message}")
    if status in _PASSING or status >= 500:
        return RetryableError(said, retry_after=retry_after(headers))
    if too_long or status == 413:
        return SoftError("the text is too long for the model")
    return TerminalError(_TERMINAL.get(status, "provider_rejected"), said)
