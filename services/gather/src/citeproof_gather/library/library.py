"""The library as the rest of gather sees it."""

from collections.abc import Iterable

from citeproof_contracts.documents import Content
from citeproof_contracts.report import Unchecked
from citeproof_gather.library import retention
from citeproof_gather.library.intake import Fetch, Intake
from citeproof_gather.library.settings import SearchSettings
from citeproof_gather.library.store import Store
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.search.indexes import Indexes
from citeproof_runtime.failures import TerminalError
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.job import Job

_MOST_LISTED = 20


class Library:
    def __init__(self, resources: Resources, fetch: Fetch, settings: SearchSettings) -> None:
        self._database = resources.database
        self.store = Store(resources)
        self.intake = Intake(resources, fetch)
        self.indexes = Indexes(resources.database, self.store, hybrid=settings.embeddings)

    async def corpus(self, job: Job) -> Corpus:
        """The run's version of its collection, and its own documents. Fails the run if nothing can be read."""
        run = job.run
        added = await self.intake.added_by(run.tenant_id, job.input.uploads)
        own = await self.store.load(run.tenant_id, (each.document_id for each in added if each.document_id))
        unchecked = [
            Unchecked(what=each.external_id or "a source", reason=each.reason or "expired: its text is no longer kept")
            for each in added
            if each.reason or each.document_id not in own
        ]
        collection = None
        if run.collection_id and run.collection_version:
            collection = await self.indexes.view(run.tenant_id, run.collection_id, run.collection_version)
        if unchecked and not own and not (collection and collection.keywords.ids) and job.input.needs_documents:
            causes = "; ".join(f"{each.what}: {each.reason}" for each in unchecked[:_MOST_LISTED])
            raise TerminalError("unreadable", f"nothing could be read. {causes}")
        if more := unchecked[_MOST_LISTED:]:
            unchecked[_MOST_LISTED:] = [Unchecked(what="further sources", reason=more[0].reason)]
        corpus = Corpus(run.tenant_id, self.store, collection, tuple(unchecked))
        return await corpus.with_stored([own[each.document_id] for each in added if each.document_id in own])

    async def corpus_of(self, tenant_id: str, documents: Iterable[Content]) -> Corpus:
        """These documents alone. It stores nothing: see `Store.put`."""
        return await Corpus(tenant_id, self.store).including(documents)

    async def erase(self, tenant_id: str) -> None:
        """Other replicas drop their indexes when they next find the collections gone."""
        await retention.erase(self._database, tenant_id)
        await self.indexes.drop_unused()
