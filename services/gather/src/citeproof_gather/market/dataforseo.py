"""A client for DataForSEO's live Google results, the only source of ranks marked as measured."""

from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

import httpx
from pydantic import Field, SecretStr

from citeproof_contracts.claims import Provenance
from citeproof_contracts.ranks import Device, Rank
from citeproof_contracts.values import Value, storable
from citeproof_gather.web.providers.api import parse, raise_for_status
from citeproof_gather.web.settings import BaseUrl
from citeproof_judgement.sources import publisher_of
from citeproof_models.meter import Call, Meter, OutOfMoneyError, Reply, TokenUsage, UnknownOutcomeError
from citeproof_models.provider_http import post
from citeproof_models.rank_settings import RANK_PAGE_USD, RankTrackingSettings
from citeproof_runtime.addresses import NetworkSettings
from citeproof_runtime.failures import RetryableError, SoftError
from citeproof_runtime.stages.job import Job

PROVIDER = "dataforseo"
_TOP = 10
_USABLE = {20000, 40102, 40106}
_BILLING = {40200, 40203, 40210}
_TRANSIENT = {40101, 40103, 40202, 40209, 50000, 50301, 50401}
_NO_MONEY = "the rank provider's account is out of money"
_LOGIN_REFUSED = "the rank provider refused the operator's login"
_TIMEOUT_SECONDS = 120


class DataForSeoSettings(RankTrackingSettings, NetworkSettings):
    dataforseo_password: SecretStr = Field(default=SecretStr(""), description="The API password of that login.")
    dataforseo_url: BaseUrl = Field(default="https://api.dataforseo.com", description="DataForSEO's API.")
    dataforseo_low_balance_usd: Decimal = Field(default=Decimal(5), description="Below this, gather logs an alert.")


class _Task(Value):
    status_code: int
    result: tuple[dict[str, Any], ...] | None = None


class _ApiResponse(Value):
    status_code: int
    cost: Decimal | None = Field(default=None, ge=0)
    tasks: tuple[_Task, ...] | None = None

    @property
    def codes(self) -> set[int]:
        """The status codes of the request and its tasks. A request can succeed while its task fails."""
        return {self.status_code, *(task.status_code for task in self.tasks or ())}

    @property
    def results(self) -> list[dict[str, Any]]:
        return [result for task in self.tasks or () for result in task.result or ()]


class DataForSeo:
    def __init__(self, settings: DataForSeoSettings, meter: Meter) -> None:
        self._settings, self._meter = settings, meter

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        settings = self._settings
        if settings.forbids(settings.dataforseo_url):
            raise SoftError("CITEPROOF_LOOPBACK_ONLY forbids the rank provider's server")
        auth = (settings.dataforseo_login or "", settings.dataforseo_password.get_secret_value())
        return httpx.AsyncClient(
            base_url=settings.dataforseo_url, auth=auth, timeout=_TIMEOUT_SECONDS, trust_env=not settings.loopback_only
        )

    async def ranks(
        self, job: Job, keyword: str, device: Device, location: int, language: str, now: datetime
    ) -> list[Rank]:
        """Return a keyword's top organic results. Raises SoftError, or OutOfMoneyError for a billing failure."""
        escaped = keyword.replace("%", "%25").replace("+", "%2B")
        task = {
            "keyword": escaped,
            "location_code": location,
            "language_code": language,
            "device": device,
            "depth": _TOP,
        }

        async def send() -> Reply:
            response = await post(
                self._client, "/v3/serp/google/organic/live/advanced", provider="DataForSEO", json=[task]
            )
            answer = _parse_response(response)
            return Reply(response.text, RANK_PAGE_USD if answer.cost is None else answer.cost, TokenUsage())

        reply = await self._meter.paid(job, Call(PROVIDER, "rank", task, RANK_PAGE_USD), send)
        answer = parse(reply.body, _ApiResponse)
        if not answer.tasks or not answer.codes <= _USABLE:
            raise SoftError("the rank provider refused the search")
        items = [item for result in answer.results for item in result.get("items") or () if isinstance(item, dict)]
        stamp: dict[str, Any] = {
            "keyword": keyword,
            "device": device,
            "provenance": Provenance.MEASURED,
            "seen_at": now,
        }
        return [
            Rank(rank=item["rank_group"], domain=domain, url=url, **stamp)
            for item in items
            if item.get("type") == "organic" and item.get("rank_group") in range(1, _TOP + 1)
            if (url := storable(str(item.get("url") or ""))).startswith("http") and (domain := publisher_of(url))
        ]

    async def balance(self) -> Decimal | None:
        """Return the account's balance, or None if it cannot be read. The call is free."""
        try:
            answer = _parse_response(await self._client.get("/v3/appendix/user_data"))
            return Decimal(str(answer.results[0]["money"]["balance"]))
        except (httpx.HTTPError, SoftError, RetryableError, LookupError, TypeError, ArithmeticError):
            return None

    async def close(self) -> None:
        if "_client" in vars(self):
            await self._client.aclose()


def _parse_response(response: httpx.Response) -> _ApiResponse:
    """Parse a response. Raises for failures that were not billed, and for a body that cannot be read."""
    if response.status_code == httpx.codes.PAYMENT_REQUIRED:
        raise OutOfMoneyError(_NO_MONEY)
    if response.status_code == httpx.codes.UNAUTHORIZED:
        raise SoftError(_LOGIN_REFUSED)
    raise_for_status(response)
    try:
        answer = parse(response.text, _ApiResponse)
    except SoftError:
        raise UnknownOutcomeError("DataForSEO's answer could not be read") from None
    if answer.codes & _BILLING:
        raise OutOfMoneyError(_NO_MONEY)
    if answer.codes & _TRANSIENT and not answer.cost:
        raise RetryableError("DataForSEO could not search just now")
    return answer
