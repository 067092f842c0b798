"""Make one signed delivery attempt, connecting only to an address that passed the network checks."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus

import httpx
from standardwebhooks import Webhook

from citeproof_contracts import VERSION
from citeproof_runtime.addresses import AddressChecker, AddressError, Destination, NetworkSettings
from citeproof_runtime.connector import Connector

ATTEMPT_SECONDS = 15
_MAX_RETRY_AFTER = timedelta(days=1)


@dataclass(frozen=True)
class AttemptResult:
    """The result of one attempt. `gone` means HTTP 410, and `delay` is the endpoint's `Retry-After`."""

    description: str
    delivered: bool = False
    gone: bool = False
    delay: timedelta = timedelta(0)


class WebhookClient:
    def __init__(self, addresses: AddressChecker, network: NetworkSettings) -> None:
        self._addresses, self._network = addresses, network
        self._connector = Connector()

    async def vet(self, url: str) -> Destination:
        """Resolve the URL, or raise `AddressError` if it may not be contacted."""
        if self._network.forbids(url):
            raise AddressError("invalid_url", "CITEPROOF_LOOPBACK_ONLY forbids its host")
        return await self._addresses.vet(url)

    async def post(self, url: str, secret: str, event_id: str, body: str, now: datetime) -> AttemptResult:
        headers = {
            "Content-Type": "application/json",
            "User-Agent": f"citeproof/{VERSION}",
            "webhook-id": event_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(secret).sign(event_id, now, body),
        }
        try:
            async with asyncio.timeout(ATTEMPT_SECONDS):
                # Checked at each attempt: a host name may later resolve to a private address.
                destination = await self.vet(url)
                async with aclosing(await self._connector.send("POST", destination, headers, body)) as response:
                    return _result_of(response)
        except AddressError as error:
            return AttemptResult(str(error))
        except (TimeoutError, httpx.TimeoutException):
            return AttemptResult("no answer in time")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return AttemptResult(f"no answer: {type(error).__name__}")


def _result_of(response: httpx.Response) -> AttemptResult:
    """Read the result from the status and headers. The body is never read."""
    wait = response.headers.get("Retry-After", "")[:9]
    delay = min(timedelta(seconds=int(wait) if wait.isdecimal() else 0), _MAX_RETRY_AFTER)
    return AttemptResult(
        f"HTTP {response.status_code}", response.is_success, response.status_code == HTTPStatus.GONE, delay
    )
