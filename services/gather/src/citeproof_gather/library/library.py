"""The entry point to document storage and indexes for the rest of gather."""

from collections.abc import Sequence
from dataclasses import replace

from citeproof_contracts.report import Unchecked
from citeproof_gather.library.exclusions import with_exclusions
from citeproof_gather.library.intake import Fetch, UploadProcessor
from citeproof_gather.library.settings import EmbeddingSettings, IndexSettings
from citeproof_gather.library.store import DocumentStore
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.search.indexes import CollectionView, IndexCache
from citeproof_runtime.failures import TerminalError
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.job import Job

_MAX_LISTED = 20
_CACHED_CORPORA = 4


class Library:
    def __init__(self, resources: Resources, fetch: Fetch, settings: EmbeddingSettings) -> None:
        self._database = resources.database
        self.store = DocumentStore(resources)
        self.intake = UploadProcessor(resources, fetch)
        self.indexes = IndexCache(resources.database, self.store, IndexSettings().folder, hybrid=settings.embeddings)
        # Cached because every row of a batch names the same uploads.
        self._recent: dict[tuple[str, ...], Corpus] = {}

    async def corpus(self, job: Job) -> Corpus:
        """Return the run's version of its collection plus its own documents. Fail the run if none is readable."""
        run = job.run
        collection = None
        if run.collection_id and run.collection_version:
            collection = await self.indexes.view(run.tenant_id, run.collection_id, run.collection_version)
        corpus = await self.corpus_with_uploads(run.tenant_id, job.input.uploads, collection)
        if job.input.needs_documents and (unreadable_reason := corpus.unreadable_reason):
            raise TerminalError("unreadable", unreadable_reason)
        return await with_exclusions(self._database, job, corpus)

    async def corpus_with_uploads(
        self, tenant_id: str, upload_ids: Sequence[str], collection: CollectionView | None
    ) -> Corpus:
        if not upload_ids:
            return Corpus(tenant_id, self.store, collection)
        if not (own := self._recent.get(key := (tenant_id, *upload_ids))):
            own = await self._uploaded(tenant_id, upload_ids)
            self._recent = dict([*self._recent.items(), (key, own)][-_CACHED_CORPORA:])
        return replace(own, collection=collection)

    async def forget(self) -> None:
        """Free this replica's indexes and copies of documents that are idle, removed or erased."""
        self._recent = {}
        await self.indexes.drop_unused()

    async def _uploaded(self, tenant_id: str, upload_ids: Sequence[str]) -> Corpus:
        added = await self.intake.added_by(tenant_id, upload_ids)
        own = await self.store.load(tenant_id, (each.document_id for each in added if each.document_id))
        unchecked = [
            Unchecked(what=each.external_id or "a source", reason=each.reason or "expired: its text is no longer kept")
            for each in added
            if each.document_id not in own
        ]
        unchecked += (
            Unchecked(what=each.external_id or "a source", reason=part, fault=False)
            for each in added
            for part in each.left_out
        )
        if more := unchecked[_MAX_LISTED:]:
            unchecked[_MAX_LISTED:] = [more[0].replace(what="further sources")]
        corpus = Corpus(tenant_id, self.store, unchecked=tuple(unchecked))
        return await corpus.with_stored([own[each.document_id] for each in added if each.document_id in own])
