"""Text extraction: from the bytes of a file, corpus or fetched page to a structured document."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.documents import Content, Unreadable
from citeproof_documents.file import File
from citeproof_documents.pool import PageRequest, ParserPool

_pool = ParserPool()


async def read(
    name: str, data: bytes, *, password: str | None = None, url: str | None = None, content_type: str | None = None
) -> list[Content | Unreadable]:
    """Extract a file's text in a worker process.

    Return one item with `name` as its external id, or one for each row of a corpus. Bad input gives an `Unreadable`
    item and never raises.
    """
    (items,) = await read_some([File(name, data, password, url, content_type)])
    return items


async def read_some(files: Sequence[File]) -> list[list[Content | Unreadable]]:
    """Read files as `read` does, for one short turn. Return the items of the first few: at least one, perhaps all."""
    return await _pool.read_some(files)


async def draw_page(pdf: bytes, number: int) -> bytes | None:
    """Return a PDF's page, counted from 1, as a PNG file. Return None if it cannot be drawn."""
    return await _pool.draw(PageRequest(pdf, number))


async def close() -> None:
    """Stop the worker processes. A later `read` starts new ones."""
    await asyncio.to_thread(_pool.close)
