"""Search ranks: from the tenant's cache, else from the provider, else as a model's labelled estimate."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from pydantic import BaseModel
from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert

from citeproof_contracts.claims import Provenance
from citeproof_contracts.collected import Collected
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_contracts.ranks import Device, Rank
from citeproof_contracts.report import Unchecked
from citeproof_gather.market.dataforseo import PROVIDER, DataForSeo, DataForSeoSettings
from citeproof_gather.tables import rank_accounts, rank_pages
from citeproof_judgement.sources import registrable_domain
from citeproof_market.signals.measures import unchecked_note
from citeproof_models.gateway import Gateway
from citeproof_models.meter import OutOfMoneyError
from citeproof_models.model_settings import Task
from citeproof_runtime import telemetry
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job

CACHE_TTL = timedelta(hours=24)
BILLING_PAUSE = timedelta(minutes=15)
_BALANCE_TTL = timedelta(hours=1)
_CONCURRENCY = 4
_MAX_ESTIMATED = 5
_INSTRUCTIONS = (
    f"For each search, name up to {_MAX_ESTIMATED} domains that you would expect "
    "among Google's first results, in order."
)


class Guess(BaseModel):
    keyword: str
    domains: list[str]


class Guesses(BaseModel):
    searches: list[Guess]


class RankLookup:
    def __init__(self, resources: Resources, gateway: Gateway, settings: DataForSeoSettings | None = None) -> None:
        self._database, self._clock, self._gateway = resources.database, resources.clock, gateway
        self._settings = settings or DataForSeoSettings()
        self._provider = DataForSeo(self._settings, gateway.meter)

    async def of(self, job: Job, request: XrayInput) -> Collected:
        """Return the ranks for an X-Ray's searches, with a note for each that could not be measured."""
        if not request.searches:
            return Collected()
        if self._settings.dataforseo_login:
            pages = await gather_limited(
                (partial(self._page, job, request, *each) for each in request.searches), _CONCURRENCY
            )
            await self._watch_balance()
        else:
            pages = [
                Collected(unchecked=(unchecked_note("search ranks", "the operator has set up no provider of them"),))
            ]
        ranks = tuple(rank for page in pages for rank in page.ranks)
        unchecked = tuple(each for page in pages for each in page.unchecked)
        if unchecked and not ranks and self._gateway.hosted(job):
            ranks = await self._estimate_ranks(job, [keyword for keyword, _ in request.searches])
        return Collected(ranks=ranks, unchecked=unchecked)

    async def purge(self) -> None:
        await self._database.rows(delete(rank_pages).where(rank_pages.c.seen_at <= self._clock() - CACHE_TTL))

    async def close(self) -> None:
        await self._provider.close()

    async def _page(self, job: Job, request: XrayInput, keyword: str, device: Device) -> Collected:
        now, market = self._clock(), f"{request.location_code} {request.language_code}"
        key = {"tenant_id": job.run.tenant_id, "keyword": keyword, "market": market, "device": device}
        if page := await self._database.row(
            select(rank_pages).filter_by(**key).where(rank_pages.c.seen_at > now - CACHE_TTL)
        ):
            return Collected(ranks=tuple(Rank(**{**row, "provenance": page.provenance}) for row in page.results))
        try:
            ranks = await self._fetch_ranks(job, request, keyword, device)
        except SoftError as error:
            return Collected(unchecked=(Unchecked(what=f"search ranks for “{keyword}”", reason=redacted(error)),))
        results = [rank.model_dump(mode="json", exclude={"provenance"}) for rank in ranks]
        values = {"results": results, "provenance": Provenance.MEASURED, "seen_at": now}
        adding = insert(rank_pages).values(**key, **values)
        await self._database.rows(adding.on_conflict_do_update(constraint=rank_pages.primary_key, set_=values))
        return Collected(ranks=tuple(ranks))

    async def _fetch_ranks(self, job: Job, request: XrayInput, keyword: str, device: Device) -> list[Rank]:
        now = self._clock()
        if await self._database.row(select(rank_accounts).where(rank_accounts.c.closed_until > now)):
            raise SoftError("the rank provider is not being asked, after a billing failure")
        try:
            return await self._provider.ranks(job, keyword, device, request.location_code, request.language_code, now)
        except OutOfMoneyError:
            telemetry.log.error("rank provider billing failure", provider=PROVIDER)
            await self._update_account(closed_until=now + BILLING_PAUSE)
            raise

    async def _watch_balance(self) -> None:
        """Log an error if the provider balance is low. It concerns only the operator, so reports omit it."""
        now = self._clock()
        if await self._database.row(select(rank_accounts).where(rank_accounts.c.balance_at > now - _BALANCE_TTL)):
            return
        if (balance := await self._provider.balance()) is not None:
            await self._update_account(balance_usd=balance, balance_at=now)
            if balance < self._settings.dataforseo_low_balance_usd:
                telemetry.log.error("rank provider balance low", provider=PROVIDER, balance_usd=str(balance))

    async def _update_account(self, **values: object) -> None:
        adding = insert(rank_accounts).values(provider=PROVIDER, **values)
        await self._database.rows(adding.on_conflict_do_update(constraint=rank_accounts.primary_key, set_=values))

    async def _estimate_ranks(self, job: Job, keywords: Sequence[str]) -> tuple[Rank, ...]:
        """Return a model's estimates. They are not marked as measured, have no URL and are never cached."""
        data = {"searches": "\n".join(dict.fromkeys(keywords))}
        try:
            guesses = await self._gateway.structured(job, Task.EXTRACT, Guesses, instructions=_INSTRUCTIONS, data=data)
        except SoftError:
            return ()
        return tuple(
            Rank(keyword=keyword, rank=place, domain=domain)
            for keyword, names in {each.keyword.casefold(): each.domains for each in guesses.searches}.items()
            if keyword in keywords
            for place, name in enumerate(names[:_MAX_ESTIMATED], 1)
            if name.replace("-", "").replace(".", "").isalnum() and (domain := registrable_domain(name[-100:]))
        )
