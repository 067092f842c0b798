"""Text extraction: from the bytes of a file, corpus or fetched page to a structured document."""

import asyncio

from citeproof_contracts.documents import Content, Unreadable
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_documents.pool import PageRequest, ParserPool

_pool = ParserPool()


async def read(
    name: str, data: bytes, *, password: str | None = None, url: str | None = None, content_type: str | None = None
) -> list[Content | Unreadable]:
    """Extract a file's text in a worker process.

    Return one item with `name` as its external id, or one for each row of a corpus. Bad input gives an `Unreadable`
    item and never raises.
    """
    if len(data) > DOCUMENT_BYTES:
        return [
            UnreadableError(UnreadableReason.TOO_LARGE, f"it is over the limit of {DOCUMENT_BYTES // 10**6} MB").about(
                name
            )
        ]
    return await _pool.read(File(name, data, password, url, content_type))


async def draw_page(pdf: bytes, number: int) -> bytes | None:
    """Return a PDF's page, counted from 1, as a PNG file. Return None if it cannot be drawn."""
    return await _pool.draw(PageRequest(pdf, number))


async def close() -> None:
    """Stop the worker processes. A later `read` starts new ones."""
    await asyncio.to_thread(_pool.close)
