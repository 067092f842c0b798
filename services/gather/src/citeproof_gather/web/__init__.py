"""Web access: one fetcher that enforces the safety rules, and search providers behind one interface."""

from citeproof_contracts.documents import Content, Unreadable
from citeproof_gather.deduplication import merge_sources_by_url
from citeproof_gather.errors import FetchError
from citeproof_gather.filters import SourceFilter
from citeproof_gather.provider import Provider
from citeproof_gather.question_sources import RunSources
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.web.fetcher import Fetched, Fetcher
from citeproof_gather.web.pages import PageCache
from citeproof_gather.web.providers.api import SearchApiClient
from citeproof_gather.web.providers.brave import Brave
from citeproof_gather.web.providers.claude import Claude
from citeproof_gather.web.providers.crossref import Crossref
from citeproof_gather.web.providers.europepmc import EuropePmc
from citeproof_gather.web.providers.openalex import OpenAlex
from citeproof_gather.web.providers.pacing import Pacer
from citeproof_gather.web.providers.perplexity import Perplexity
from citeproof_gather.web.providers.searxng import Searxng
from citeproof_gather.web.providers.wikipedia import Wikipedia
from citeproof_gather.web.research import Researcher
from citeproof_gather.web.settings import WebSettings
from citeproof_models.gateway import Gateway
from citeproof_models.search_settings import SearchProviderName
from citeproof_runtime.addresses import Resolver, system_resolver
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.job import Job

__all__ = ["FetchError", "Fetched", "RunSources", "Web", "merge_sources_by_url"]


class Web:
    def __init__(
        self,
        resources: Resources,
        gateway: Gateway,
        settings: WebSettings | None = None,
        resolve: Resolver = system_resolver,
    ) -> None:
        self._settings = settings = settings or WebSettings()
        self._fetcher = Fetcher(settings, resolve)
        self._pages = PageCache(resources, self._fetcher, settings.fetch_cache_seconds)
        pacer = Pacer(resources.database, settings.fetch_seconds)
        self._api = api = SearchApiClient(settings, resources.settings.retry_seconds, pacer)
        self.providers: dict[SearchProviderName, Provider] = {
            SearchProviderName.CLAUDE: Claude(gateway, settings),
            SearchProviderName.PERPLEXITY: Perplexity(api, gateway.meter),
            SearchProviderName.BRAVE: Brave(api, gateway.meter),
            SearchProviderName.SEARXNG: Searxng(api),
            SearchProviderName.WIKIPEDIA: Wikipedia(api, self._pages),
            SearchProviderName.EUROPEPMC: EuropePmc(api),
            SearchProviderName.OPENALEX: OpenAlex(api),
            SearchProviderName.CROSSREF: Crossref(api),
        }

    async def page(self, tenant_id: str, url: str) -> Content | Unreadable:
        """Fetch a page for a collection, bypassing the cache."""
        return await self._pages.fresh(tenant_id, url, SourceFilter.of(self._settings.blocked_domains))

    async def raw(self, job: Job, url: str, most_bytes: int = 10_000_000) -> Fetched:
        """Fetch the raw bytes at a URL, under the same rules as a page. Raises FetchError."""
        bounds = SourceFilter.of(self._settings.blocked_domains, job.input)
        return await self._fetcher.get(job.run.tenant_id, url, bounds, most_bytes)

    async def read(self, job: Job, url: str) -> Content | Unreadable:
        """Fetch a page's text as it is now, within the run's domains. It is not stored as a document."""
        bounds = SourceFilter.of(self._settings.blocked_domains, job.input)
        return await self._pages.for_run(job.run, url, bounds, named=True)

    async def scopes(self, job: Job, corpus: Corpus) -> RunSources:
        """Fetch the pages that the run names. Fail the run if none is readable and it has no other source."""
        return await RunSources.of(job, Researcher(self._settings, self._pages, self.providers), corpus)

    async def purge(self) -> None:
        await self._pages.purge()

    async def close(self) -> None:
        await self._pages.close()
        await self._fetcher.close()
        await self._api.close()
