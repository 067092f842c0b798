"""Fetches and parses pages, with a cache for each tenant."""

from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert

from citeproof_contracts.documents import Content, Form, Unreadable
from citeproof_contracts.values import Value
from citeproof_documents import read
from citeproof_documents.extracted import Extracted
from citeproof_gather.concurrency import SingleFlight
from citeproof_gather.errors import FetchError, FetchReason
from citeproof_gather.filters import SourceFilter
from citeproof_gather.tables import fetches
from citeproof_gather.web.fetcher import Fetcher
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.job import Run

# A dead link that fifty sentences cite is tried once in a run, and again in the next.
_FAILURE_SECONDS = 300
# No fetched URL has a fragment, so none has the same key as a provider's page.
_PROVIDER_KEY = "#"


class _CachedPage(Value):
    """A cached page. Its redirect chain is kept because a later run may allow other domains."""

    model_config = Extracted.model_config

    hops: tuple[str, ...]
    content: Extracted


class PageCache:
    def __init__(self, resources: Resources, fetcher: Fetcher, cache_seconds: float) -> None:
        self._database = resources.database
        self._clock = resources.clock
        self._fetcher = fetcher
        self._lifetime = timedelta(seconds=cache_seconds)
        self._reading = SingleFlight[Content | Unreadable](
            keep=lambda page: _FAILURE_SECONDS * isinstance(page, Unreadable)
        )
        self._loading = SingleFlight[Content | Unreadable](keep=lambda _: 0)

    async def for_run(self, run: Run, url: str, bounds: SourceFilter, *, named: bool = False) -> Content | Unreadable:
        """Read a page once for a run. One that the request has `named` must be no older than the run."""
        url, since = url.partition("#")[0], run.created_at if named or run.input.get("recheck_of") else None
        return await self._reading.get((run.id, url), partial(self._cached, run.tenant_id, url, bounds, since))

    async def fresh(self, tenant_id: str, url: str, bounds: SourceFilter) -> Content | Unreadable:
        try:
            fetched = await self._fetcher.get(tenant_id, url, bounds)
        except FetchError as error:
            return error.about(url)
        page = await parse_page(fetched.url, fetched.body, fetched.content_type)
        if isinstance(page, Content):
            await self._store(tenant_id, url, _CachedPage(hops=fetched.hops, content=Extracted.of(page)))
        return page.replace(external_id=url)

    async def reuse(
        self, tenant_id: str, key: str, load: Callable[[], Awaitable[Content | Unreadable]]
    ) -> Content | Unreadable:
        """Return the page cached under `key`, or else `load` it. It is for providers that read pages themselves."""

        async def cached() -> Content | Unreadable:
            if kept := await self._find(tenant_id, _PROVIDER_KEY + key):
                return kept.content
            if isinstance(page := await load(), Content):
                await self._store(tenant_id, _PROVIDER_KEY + key, _CachedPage(hops=(), content=Extracted.of(page)))
            return page

        return await self._loading.get((tenant_id, key), cached)

    async def purge(self) -> None:
        await self._database.rows(delete(fetches).where(fetches.c.fetched_at <= self._clock() - self._lifetime))

    async def close(self) -> None:
        await self._reading.close()
        await self._loading.close()

    async def _cached(
        self, tenant_id: str, url: str, bounds: SourceFilter, since: datetime | None
    ) -> Content | Unreadable:
        if (kept := await self._find(tenant_id, url, since)) and all(map(bounds.allows_url, kept.hops)):
            return kept.content.replace(external_id=url)
        return await self.fresh(tenant_id, url, bounds)

    async def _find(self, tenant_id: str, key: str, since: datetime | None = None) -> _CachedPage | None:
        oldest = self._clock() - self._lifetime
        row = await self._database.row(
            select(fetches.c.page).where(
                fetches.c.tenant_id == tenant_id,
                fetches.c.url_sha256 == _digest(key),
                fetches.c.fetched_at > max(oldest, since or oldest),
            )
        )
        return _CachedPage.model_validate_json(row.page) if row else None

    async def _store(self, tenant_id: str, key: str, page: _CachedPage) -> None:
        values = {"page": page.model_dump_json(), "fetched_at": self._clock()}
        await self._database.rows(
            insert(fetches)
            .values(tenant_id=tenant_id, url_sha256=_digest(key), **values)
            .on_conflict_do_update(index_elements=fetches.primary_key, set_=values)
        )


async def parse_page(url: str, body: bytes, content_type: str | None) -> Content | Unreadable:
    """Parse a response as one document. Its URL is the one that served it, whatever the page itself declares."""
    name = url.partition("?")[0].split("/", 3)[-1].rpartition("/")[2] if url.count("/") > 2 else ""
    page, *others = await read(name or "page", body, url=url, content_type=content_type)
    if others:
        return FetchError(FetchReason.DAMAGED, "it is a corpus, not a page: download it and add the file").about(url)
    return page if isinstance(page, Unreadable) else page.replace(url=url, external_id=url, form=Form.PAGE)


def _digest(url: str) -> str:
    return sha256(url.encode(errors="replace")).hexdigest()
