"""Parses and stores each upload once, whether an event or a run asks for it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import Row, exists, select

import citeproof_documents
from citeproof_contracts.documents import Added, Content, Unreadable
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import TenantEvent, UploadRead, UploadReceived
from citeproof_contracts.library import FileVersion, UploadResult
from citeproof_documents.extracted import READER_VERSION
from citeproof_documents.file import File
from citeproof_documents.pdf import ocr
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.tables import collections, files, readings
from citeproof_gather.upload_storage import ParsedUpload, file_id, store_uploads
from citeproof_runtime import telemetry
from citeproof_runtime.bulk import among
from citeproof_runtime.database import is_outage
from citeproof_runtime.fair_semaphore import FairSemaphore
from citeproof_runtime.group_commit import GroupCommitter
from citeproof_runtime.resources import Resources
from citeproof_views.admission import uploads

Fetch = Callable[[str, str], Awaitable[Content | Unreadable]]
"""Fetches a page, given a tenant id and a URL."""

# An upload of the largest size is held in memory several times over while it is read. One reader stays free for
# other tenants, and for the pages that runs fetch.
_PARSE_CONCURRENCY = 3
# An upload with more bytes and characters than this keeps its turn until it is stored. Smaller ones share a commit.
_LARGE_UPLOAD = 2_000_000
_POLL_SECONDS = 0.5
_EXPIRED = Unreadable(code="expired", detail="its text is no longer kept; send it again")
_NOT_READ = '{"added": null}'
_IS_READ = exists().where(readings.c.upload_id == uploads.c.id)


class UploadProcessor:
    def __init__(self, resources: Resources, fetch: Fetch) -> None:
        self._database, self._outbox = resources.database, resources.outbox
        self._fetch, self._stopping = fetch, resources.stopping
        self.filed = asyncio.Event()
        self._store_uploads = partial(store_uploads, resources)
        # One for each tenant, so that none waits while another's documents are stored.
        self._committers: WeakValueDictionary[str, GroupCommitter[ParsedUpload, None]] = WeakValueDictionary()
        self._parsing = FairSemaphore(_PARSE_CONCURRENCY, spare=1)
        self._upload_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._awaited: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    @property
    def busy(self) -> bool:
        return any(lock.locked() for lock in self._upload_locks.values())

    async def handle(self, event: TenantEvent[UploadReceived]) -> None:
        """Parse and store an upload, or a batch of them."""
        tenant_id, upload_ids = event.tenantid, event.data.upload_ids
        if done := await self._readings(tenant_id, upload_ids):
            # Admission sends the event again if the answer to it was lost.
            async with self._outbox.transaction() as transaction:
                transaction.emit(tenant_id, UploadRead.of(list(done)))
        if unread := [upload_id for upload_id in upload_ids if upload_id not in done]:
            await self.read(tenant_id, unread)

    async def read(self, tenant_id: str, upload_ids: Sequence[str]) -> None:
        """Parse and store one upload, or those of one batch, unless that has already been done."""
        async with AsyncExitStack() as locks:
            for upload_id in sorted(upload_ids):
                await locks.enter_async_context(self._upload_locks.setdefault(upload_id, asyncio.Lock()))
            left, for_collection = upload_ids, False
            while left:
                parsed, left = await self._read_some(tenant_id, left)
                for_collection |= any(each.upload.collection for each in parsed)
        if for_collection and not self.busy:
            self.filed.set()
        for awaited in filter(None, map(self._awaited.get, upload_ids)):
            awaited.set()

    async def _read_some(self, tenant_id: str, upload_ids: Sequence[str]) -> tuple[list[ParsedUpload], list[str]]:
        """Parse and store as many uploads as one turn allows. Return those, and the ids of the rest."""
        unread = select(uploads).where(
            among(uploads.c.id, upload_ids), uploads.c.tenant_id == tenant_id, uploads.c.read_at.is_(None), ~_IS_READ
        )
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(self._parsing.slot(tenant_id))
            rows = {row.id: row for row in await self._database.rows(unread)}
            batch = [rows[upload_id] for upload_id in upload_ids if upload_id in rows]
            parsed = await self._parse_some(batch) if batch else []
            if sum(each.size for each in parsed) < _LARGE_UPLOAD:
                await turn.aclose()
            await asyncio.gather(*map(self._store, parsed))
        done = {each.upload.id for each in parsed}
        return parsed, [upload.id for upload in batch if upload.id not in done]

    async def added_by(self, tenant_id: str, upload_ids: Sequence[str]) -> list[Added]:
        """Return the results of a run's own uploads, first parsing any that are still unread."""
        found = await self._readings(tenant_id, upload_ids)
        if unread := [upload_id for upload_id in upload_ids if upload_id not in found]:
            await asyncio.gather(*(self.read(tenant_id, [upload_id]) for upload_id in unread))
            found |= await self._readings(tenant_id, unread)
        lost = {upload_id: [_EXPIRED.replace(external_id=f"upload {upload_id}").added] for upload_id in unread}
        return [added for upload_id in upload_ids for added in found.get(upload_id) or lost.get(upload_id, ())]

    async def wait_for(self, tenant_id: str, upload_ids: Sequence[str], seconds: float) -> list[UploadResult]:
        """Return the uploads' results, waiting up to `seconds` for all of them to be parsed."""
        done = self._awaited.setdefault(upload_ids[-1], asyncio.Event())
        state = (
            select(uploads.c.id, readings.c.added, uploads.c.read_at)
            .outerjoin_from(uploads, readings, readings.c.upload_id == uploads.c.id)
            .where(among(uploads.c.id, upload_ids), uploads.c.tenant_id == tenant_id)
        )
        now = asyncio.get_running_loop().time
        deadline = now() + seconds
        while True:
            # One that has been read and has no result has expired.
            found = {row.id: row.added for row in await self._database.rows(state) if row.added or not row.read_at}
            if found.keys() != set(upload_ids):
                raise CiteproofError(Code.NOT_FOUND, "there is no such upload")
            if all(found.values()) or now() >= deadline or self._stopping.is_set():
                return [UploadResult.model_validate_json(found[each] or _NOT_READ) for each in upload_ids]
            # Another replica may be the one that reads them.
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), min(_POLL_SECONDS, deadline - now()))
            done.clear()

    async def unchanged(self, tenant_id: str, name: str, versions: Iterable[FileVersion]) -> dict[str, UploadResult]:
        """Return the stored results, by file identity, of files that the collection has with the same hash."""
        named = select(collections.c.id).where(collections.c.tenant_id == tenant_id, collections.c.name == name)
        if not (collection := await self._database.row(named)):
            return {}
        asked = {file_id(collection.id, version.identity): version for version in versions}
        rows = await self._database.rows(select(files).where(among(files.c.id, asked)))
        # A file with pages skipped for lack of OCR is parsed again once OCR is installed.
        same = (
            row
            for row in rows
            if (row.sha256, row.reader_version) == (asked[row.id].sha256, READER_VERSION)
            and not ("for OCR" in row.added and ocr.is_installed())
        )
        return {asked[row.id].identity: UploadResult.model_validate_json(row.added) for row in same}

    async def _readings(self, tenant_id: str, upload_ids: Sequence[str]) -> dict[str, Sequence[Added]]:
        if not upload_ids:
            return {}
        stored = select(readings).where(readings.c.tenant_id == tenant_id, among(readings.c.upload_id, upload_ids))
        rows = await self._database.rows(stored)
        return {row.upload_id: UploadResult.model_validate_json(row.added).added or () for row in rows}

    async def _parse_some(self, batch: Sequence[Row[Any]]) -> list[ParsedUpload]:
        """Parse at least one of a batch's uploads. A page is alone in its batch."""
        tenant_id, first = batch[0].tenant_id, batch[0]
        if first.url:
            return await asyncio.to_thread(_prepared, batch, [[await self._fetch(tenant_id, first.url)]])
        versions = (FileVersion(identity=upload.identity, sha256=upload.sha256) for upload in batch)
        known = await self.unchanged(tenant_id, first.collection, versions) if first.collection else {}
        same = [ParsedUpload(each, known[each.identity].added or (), ()) for each in batch if each.identity in known]
        if not (new := [upload for upload in batch if upload.identity not in known]):
            return same
        read = await citeproof_documents.read_some(
            [File(each.name, each.content or b"", each.password) for each in new]
        )
        return same + await asyncio.to_thread(_prepared, new, read)

    async def _store(self, parsed: ParsedUpload) -> None:
        store_batched = self._committers.setdefault(parsed.upload.tenant_id, GroupCommitter(self._store_uploads))
        try:
            await store_batched(parsed)
        except Exception as error:
            if is_outage(error):
                raise
            # Trying again would fail again, and the sender is waiting for a result.
            telemetry.report_error("upload not stored", error, upload_id=parsed.upload.id)
            detail = f"its text could not be stored ({type(error).__name__})"
            failure = Unreadable(external_id=parsed.upload.name, code="internal_error", detail=detail)
            await store_batched(ParsedUpload(parsed.upload, [failure.added], ()))


def _prepared(batch: Sequence[Row[Any]], read: Sequence[Sequence[Content | Unreadable]]) -> list[ParsedUpload]:
    """Pair the first uploads of a batch with what was read from each."""
    parsed = []
    for upload, items in zip(batch, read, strict=False):
        stored = [StoredDocument.of(upload.tenant_id, item) for item in items if isinstance(item, Content)]
        ids = (each.document.id for each in stored)
        added = [ready_result(next(ids), item) if isinstance(item, Content) else item.added for item in items]
        parsed.append(ParsedUpload(upload, added, stored))
    return parsed


def ready_result(document_id: str, content: Content) -> Added:
    return Added(
        document_id=document_id,
        external_id=content.external_id,
        status="ready",
        pages=len(content.pages) or None,
        published=content.published,
        left_out=content.left_out,
    )
