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
from citeproof_documents.pdf import ocr
from citeproof_gather.library import store
from citeproof_gather.library.sql import among
from citeproof_gather.tables import collections, files, readings
from citeproof_gather.upload_storage import ParsedUpload, file_id, store_uploads
from citeproof_runtime import telemetry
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
        """Parse and store an upload."""
        tenant_id, upload_id = event.tenantid, event.data.upload_id
        if await self._readings(tenant_id, [upload_id]):
            # Admission sends the event again if the answer to it was lost.
            async with self._outbox.transaction() as transaction:
                transaction.emit(tenant_id, UploadRead(upload_id=upload_id))
        else:
            await self.read(tenant_id, upload_id)

    async def read(self, tenant_id: str, upload_id: str) -> None:
        """Parse and store an upload, unless that has already been done."""
        async with self._upload_locks.setdefault(upload_id, asyncio.Lock()):
            unread = select(uploads).where(
                uploads.c.id == upload_id, uploads.c.tenant_id == tenant_id, uploads.c.read_at.is_(None), ~_IS_READ
            )
            async with AsyncExitStack() as turn:
                await turn.enter_async_context(self._parsing.slot(tenant_id))
                if not (upload := await self._database.row(unread)):
                    return
                parsed = await self._parse(upload)
                if len(upload.content or b"") + sum(len(each.document.text) for each in parsed.stored) < _LARGE_UPLOAD:
                    await turn.aclose()
                await self._store(parsed)
        if upload.collection and not self.busy:
            self.filed.set()
        if awaited := self._awaited.get(upload_id):
            awaited.set()

    async def added_by(self, tenant_id: str, upload_ids: Sequence[str]) -> list[Added]:
        """Return the results of a run's own uploads, first parsing any that are still unread."""
        found = await self._readings(tenant_id, upload_ids)
        if unread := [upload_id for upload_id in upload_ids if upload_id not in found]:
            await asyncio.gather(*(self.read(tenant_id, upload_id) for upload_id in unread))
            found |= await self._readings(tenant_id, unread)
        lost = {upload_id: [_EXPIRED.replace(external_id=f"upload {upload_id}").added] for upload_id in unread}
        return [added for upload_id in upload_ids for added in found.get(upload_id) or lost.get(upload_id, ())]

    async def wait_for(self, tenant_id: str, upload_id: str, seconds: float) -> UploadResult:
        """Return an upload's result, waiting up to `seconds` for it to be parsed."""
        done = self._awaited.setdefault(upload_id, asyncio.Event())
        state = (
            select(readings.c.added, uploads.c.read_at)
            .outerjoin_from(uploads, readings, readings.c.upload_id == uploads.c.id)
            .where(uploads.c.id == upload_id, uploads.c.tenant_id == tenant_id)
        )
        now = asyncio.get_running_loop().time
        deadline = now() + seconds
        while (row := await self._database.row(state)) and not row.added and not row.read_at:
            if now() >= deadline or self._stopping.is_set():
                return UploadResult(added=None)
            # Another replica may be the one that reads it.
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), min(_POLL_SECONDS, deadline - now()))
        if not row or not row.added:
            raise CiteproofError(Code.NOT_FOUND, "there is no such upload")
        return UploadResult.model_validate_json(row.added)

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

    async def _parse(self, upload: Row[Any]) -> ParsedUpload:
        if upload.url:
            items = [await self._fetch(upload.tenant_id, upload.url)]
        elif earlier := await self._unchanged_result(upload):
            return ParsedUpload(upload, earlier, ())
        else:
            items = await citeproof_documents.read(upload.name, upload.content or b"", password=upload.password)
        stored = await store.prepare(upload.tenant_id, [item for item in items if isinstance(item, Content)])
        ids = (each.document.id for each in stored)
        added = [ready_result(next(ids), item) if isinstance(item, Content) else item.added for item in items]
        return ParsedUpload(upload, added, stored)

    async def _unchanged_result(self, upload: Row[Any]) -> Sequence[Added] | None:
        if not upload.collection:
            return None
        version = FileVersion(identity=upload.identity, sha256=upload.sha256)
        found = await self.unchanged(upload.tenant_id, upload.collection, [version])
        return found[upload.identity].added if found else None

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


def ready_result(document_id: str, content: Content) -> Added:
    return Added(
        document_id=document_id,
        external_id=content.external_id,
        status="ready",
        pages=len(content.pages) or None,
        published=content.published,
        left_out=content.left_out,
    )
