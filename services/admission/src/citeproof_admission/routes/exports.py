"""The route that receives a store's CSV export."""

import asyncio
import io
from collections import defaultdict
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from citeproof_admission import plans
from citeproof_admission.exports import storage
from citeproof_admission.exports.reader_process import ReaderProcess
from citeproof_admission.exports.sheet import invalid_export
from citeproof_contracts.exports import DateOrder, DecimalMark, Export, ExportKind, ExportLocale
from citeproof_contracts.values import ONE_LINE
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.resources import Resources
from citeproof_runtime.storage_quota import StorageQuota

_FILE = {"content": {"text/csv": {"schema": {"type": "string", "format": "binary"}}}}
_READERS = 2
_STALL_SECONDS = 60


class _BodyReader(io.RawIOBase):
    """A request's body as a file that a thread reads, so that it is never held whole or written to disk."""

    def __init__(self, chunks: AsyncIterator[bytes]) -> None:
        self._chunks, self._loop = chunks, asyncio.get_running_loop()
        self._buffered = bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        future = asyncio.run_coroutine_threadsafe(self._fill(len(buffer)), self._loop)
        try:
            future.result(_STALL_SECONDS)
        except TimeoutError:
            raise invalid_export(f"the upload stalled for {_STALL_SECONDS} seconds") from None
        size = min(len(buffer), len(self._buffered))
        buffer[:size] = self._buffered[:size]
        del self._buffered[:size]
        return size

    async def _fill(self, size: int) -> None:
        while len(self._buffered) < size and (chunk := await anext(self._chunks, None)) is not None:
            self._buffered += chunk


class ExportReaders:
    """A small pool, which bounds memory. Each tenant gets one reader at a time, so a slow sender cannot take all."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_READERS, "exports")
        self._processes = [ReaderProcess() for _ in range(_READERS)]
        self._idle = list(self._processes)
        self._tenant_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def read(
        self, tenant_id: str, chunks: AsyncIterator[bytes], kind: ExportKind, spelling: ExportLocale, key: bytes
    ) -> tuple[Export, bytes]:
        body = _BodyReader(chunks)

        def in_thread() -> tuple[Export, bytes]:
            process = self._idle.pop()
            try:
                return process.read(body, kind, spelling, key)
            finally:
                self._idle.append(process)

        async with self._tenant_locks[tenant_id]:
            return await asyncio.wrap_future(self._threads.submit(in_thread))

    async def close(self) -> None:
        for process in self._processes:
            process.close()


def routes(resources: Resources, quota: StorageQuota, readers: ExportReaders) -> APIRouter:
    router = APIRouter(prefix="/v1/exports", tags=["market"])

    @router.post("", status_code=201, openapi_extra={"requestBody": _FILE})
    async def receive_export(
        request: Request,
        caller: Caller,
        kind: ExportKind,
        name: Annotated[str, Query(max_length=255, description="The file's name, for reports."), ONE_LINE] = "",
        dates: DateOrder | None = None,
        decimal: DecimalMark | None = None,
    ) -> Export:
        """The body is the CSV file. `dates` and `decimal` are needed only if it could be read in two ways."""
        key = await storage.customer_key(resources.database, caller.tenant_id)
        spelling = ExportLocale(dates=dates, decimal=decimal)
        export, content = await readers.read(caller.tenant_id, request.stream(), kind, spelling, key)
        export = export.replace(name=name)
        async with resources.database.transaction() as connection:
            limits = await plans.limits_of(connection, caller.tenant_id)
            await quota.require_room(connection, caller.tenant_id, limits, len(content))
        await storage.store(resources, caller.tenant_id, export, content)
        return export

    return router
