"""Receive an upload's bytes without holding them all in memory."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from sqlalchemy import delete, exists, func, insert
from sqlalchemy.exc import SQLAlchemyError
from starlette.requests import ClientDisconnect

from citeproof_admission.tables import upload_pieces, uploads
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.database import Database
from citeproof_runtime.ids import new_id

PIECE_BYTES = 1 << 20
_STALL_SECONDS = 60
_ABANDONED_AFTER = timedelta(days=1)
_INSERT = insert(upload_pieces)
_NO_UPLOAD = ~exists().where(uploads.c.id == upload_pieces.c.upload_id)


class UploadBody:
    """An upload's id, size and hash. `content` is None if its bytes are stored in pieces, or if it is a URL."""

    def __init__(self, content: bytes | None = None) -> None:
        self.upload_id, self.content = new_id(), content
        self.size, self.sha256 = len(content or b""), hashlib.sha256(content or b"")


@asynccontextmanager
async def receiving(database: Database, tenant_id: str, chunks: AsyncIterator[bytes]) -> AsyncIterator[UploadBody]:
    """Yield the body once all of it has arrived. If the block fails, its pieces are deleted."""
    body, buffered, stored = UploadBody(), bytearray(), 0
    try:
        while True:
            chunk = await _next_chunk(chunks)
            buffered += chunk or b""
            if chunk is None and not stored:
                body = UploadBody(bytes(buffered))
            elif chunk is None or len(buffered) >= PIECE_BYTES:
                piece = {"upload_id": body.upload_id, "number": stored, "tenant_id": tenant_id, "content": buffered}
                stored += 1
                await database.rows(_INSERT, piece)
                body.size += len(buffered)
                body.sha256.update(buffered)
                buffered = bytearray()
            if chunk is None:
                break
        yield body
    except Exception:
        # If this fails too, `delete_abandoned` takes them. A commit whose answer was lost must keep its pieces.
        with suppress(SQLAlchemyError):
            if stored:
                await database.rows(
                    delete(upload_pieces).where(upload_pieces.c.upload_id == body.upload_id, _NO_UPLOAD)
                )
        raise


async def delete_abandoned(database: Database) -> None:
    """Delete the pieces of uploads that never finished arriving, or that were deleted unread."""
    await database.rows(
        delete(upload_pieces).where(upload_pieces.c.created_at < func.now() - _ABANDONED_AFTER, _NO_UPLOAD)
    )


async def _next_chunk(chunks: AsyncIterator[bytes]) -> bytes | None:
    try:
        async with asyncio.timeout(_STALL_SECONDS):
            return await anext(chunks, None)
    except TimeoutError:
        raise CiteproofError(Code.INVALID_INPUT, f"the upload stalled for {_STALL_SECONDS} seconds") from None
    except ClientDisconnect:
        raise CiteproofError(Code.INVALID_INPUT, "the upload was cut off") from None
