"""Bytes in, text out: files, corpora and fetched pages."""

import asyncio

from citeproof_contracts.documents import Content, Unreadable
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_gather.reading.file import File, Reason, UnreadableError
from citeproof_gather.reading.pool import Pool

_pool = Pool()


async def read(
    name: str, data: bytes, *, password: str | None = None, url: str | None = None, content_type: str | None = None
) -> list[Content | Unreadable]:
    """One item for a file, with `name` as its external id, and one a row for a corpus. Bad input never raises."""
    if len(data) > DOCUMENT_BYTES:
        return [UnreadableError(Reason.TOO_LARGE, f"it is over the limit of {DOCUMENT_BYTES // 10**6} MB").about(name)]
    return await _pool.read(File(name, data, password, url, content_type))


async def close() -> None:
    """End the workers. A later `read` starts new ones."""
    await asyncio.to_thread(_pool.close)
