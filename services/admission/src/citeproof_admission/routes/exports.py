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
from citeproof_admission.exports.reader import read_export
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


def routes(resources: Resources, quota: StorageQuota) -> APIRouter:
    router = APIRouter(prefix="/v1/exports", tags=["market"])
    # A small pool bounds memory. Each tenant gets one thread at a time, so a slow sender cannot take them all.
    readers = ThreadPoolExecutor(_READERS, "exports")
    tenant_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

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
        arguments = _BodyReader(request.stream()), kind, ExportLocale(dates=dates, decimal=decimal), key
        async with tenant_locks[caller.tenant_id]:
            export, content = await asyncio.get_running_loop().run_in_executor(readers, read_export, *arguments)
        export = export.replace(name=name)
        async with resources.database.transaction() as connection:
            limits = await plans.limits_of(connection, caller.tenant_id)
            await quota.require_room(connection, caller.tenant_id, limits, len(content))
        await storage.store(resources, caller.tenant_id, export, content)
        return export

    return router
