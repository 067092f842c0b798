"""Measure what a tenant stores, and hold it to its plan's quota."""

import time
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Text, bindparam, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import usage
from citeproof_views.admission import stored_files, tenant_limits
from citeproof_views.gather import readings, storage

MEGABYTE = 1_000_000
# A measurement reads a row for each document, so one that leaves plenty of room is trusted for a few seconds.
_TRUSTED_SECONDS, _PLENTY_LEFT = 5, 0.8
_TENANT = bindparam("tenant_id", type_=Text)
_NOT_READ = ~exists().where(readings.c.upload_id == stored_files.c.upload_id)
_STORED = select(
    select(storage.c.bytes).where(storage.c.tenant_id == _TENANT).scalar_subquery(),
    select(func.sum(stored_files.c.bytes)).where(stored_files.c.tenant_id == _TENANT, _NOT_READ).scalar_subquery(),
)
_LIMIT = select(tenant_limits.c.storage_mb).where(tenant_limits.c.tenant_id == _TENANT)


class StorageLimit(Protocol):
    @property
    def storage_mb(self) -> int | None: ...


async def limit_of(connection: AsyncConnection, tenant_id: str) -> StorageLimit:
    """Return a tenant's limit, for a service that does not have its plan."""
    return (await connection.execute(_LIMIT, {"tenant_id": tenant_id})).one()


async def stored_bytes(connection: AsyncConnection, tenant_id: str) -> int:
    """Return the size of a tenant's documents with their originals, its unread uploads and its store exports."""
    return sum(int(part or 0) for part in (await connection.execute(_STORED, {"tenant_id": tenant_id})).one())


@dataclass
class _Measurement:
    at: float
    bytes: int


class StorageQuota:
    def __init__(self) -> None:
        self._measured: dict[str, _Measurement] = {}

    async def require_room(self, connection: AsyncConnection, tenant_id: str, limits: StorageLimit, size: int) -> None:
        """Raise unless `size` more bytes fit. Call it in the transaction that stores them."""
        if limits.storage_mb is None:
            return
        quota, last = limits.storage_mb * MEGABYTE, self._measured.get(tenant_id)
        if last and time.monotonic() - last.at < _TRUSTED_SECONDS and last.bytes + size < quota * _PLENTY_LEFT:
            last.bytes += size
            return
        await usage.lock_tenant(connection, tenant_id)
        if (stored := await stored_bytes(connection, tenant_id)) + size > quota:
            raise CiteproofError(
                Code.STORAGE_QUOTA_EXHAUSTED,
                f"{stored / MEGABYTE:,.1f} of this plan's {limits.storage_mb:,} MB are used, so {size:,} more bytes do "
                "not fit. Remove documents or delete runs, or ask the operator for a larger quota",
            )
        self._measured[tenant_id] = _Measurement(time.monotonic(), stored + size)
