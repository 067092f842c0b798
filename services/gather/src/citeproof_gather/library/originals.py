"""Stores the files that documents were read from, in pieces, and where their words are drawn."""

import hashlib
from collections.abc import AsyncIterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Row, delete, false, literal, or_, select, text
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.boxes import PageWords, Placement, boxes_of
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_documents.extracted import Extracted
from citeproof_gather.library.sections import Span
from citeproof_gather.library.settings import OriginalSettings
from citeproof_gather.tables import documents, original_pieces, originals, word_boxes
from citeproof_runtime.bulk import among, insert_many
from citeproof_runtime.database import Database

_PIECE_BYTES = 1 << 20
_BYTES_AT_ONCE = 8 * _PIECE_BYTES
_PAGES_AT_ONCE = 200
_MOST_PLACED_PAGES = 10
_INSERT_BOXES = text("""
    INSERT INTO gather.word_boxes SELECT * FROM json_populate_recordset(NULL::gather.word_boxes, CAST(:rows AS json))
    ON CONFLICT (document_id, page) DO UPDATE SET boxes = excluded.boxes WHERE word_boxes.boxes <> excluded.boxes
""")


async def store_originals(connection: AsyncConnection, sources: Mapping[str, Extracted]) -> None:
    """Store what each document, by id, was read from. Other bytes that gave the same document are overwritten."""
    for document_id, source in sorted(sources.items()):
        await _store_boxes(connection, document_id, source)
    kept = {document_id: source for document_id, source in sorted(sources.items()) if source.original}
    if not kept or not OriginalSettings().keep_originals:
        return
    rows = [
        {
            "document_id": document_id,
            "sha256": hashlib.sha256(source.original or b"").hexdigest(),
            "size": len(source.original or b""),
            "media_type": source.media_type,
            "has_page_images": source.has_page_images,
        }
        for document_id, source in kept.items()
    ]
    new = insert_many(originals, rows)
    upsert = new.on_conflict_do_update(
        index_elements=["document_id"], set_=dict(new.excluded), where=originals.c.sha256 != new.excluded.sha256
    )
    changed = (await connection.scalars(upsert.returning(originals.c.document_id))).all()
    await connection.execute(delete(original_pieces).where(among(original_pieces.c.document_id, changed)))
    pieces = [
        {"document_id": document_id, "number": number, "content": content[start : start + _PIECE_BYTES]}
        for document_id in changed
        for content in [memoryview(kept[document_id].original or b"")]
        for number, start in enumerate(range(0, len(content), _PIECE_BYTES))
    ]
    # The driver copies what one statement sends, so only small files share one.
    at_once = max(1, _BYTES_AT_ONCE // min(_PIECE_BYTES, max(len(each.original or b"") for each in kept.values())))
    for first in range(0, len(pieces), at_once):
        await connection.execute(insert(original_pieces), pieces[first : first + at_once])


async def _store_boxes(connection: AsyncConnection, document_id: str, source: Extracted) -> None:
    spans = pairwise([*(page.start for page in source.pages), len(source.text)])
    rows = [
        {"document_id": document_id, "page": number, "text_start": start, "text_end": end, "boxes": boxes}
        for number, ((start, end), boxes) in enumerate(zip(spans, source.word_boxes, strict=False), 1)
        if boxes
    ]
    for first in range(0, len(rows), _PAGES_AT_ONCE):
        await connection.execute(_INSERT_BOXES, {"rows": to_json(rows[first : first + _PAGES_AT_ONCE]).decode()})


async def copy_original(connection: AsyncConnection, document_id: str, to_id: str) -> None:
    """Give a document the original and the word boxes of another that has the same text."""
    for table in (originals, original_pieces, word_boxes):
        own = select(literal(to_id), *list(table.c)[1:]).where(table.c.document_id == document_id)
        await connection.execute(insert(table).from_select(list(table.c), own).on_conflict_do_nothing())


async def find_original(database: Database, tenant_id: str, document_id: str) -> Row[Any]:
    """Return the original's description, with its document's `external_id`."""
    found = select(originals, documents.c.external_id).join(documents).where(documents.c.tenant_id == tenant_id)
    if original := await database.row(found.where(originals.c.document_id == document_id)):
        return original
    raise CiteproofError(Code.NOT_FOUND, "there is no such document, or its original is not kept")


async def placement_of(database: Database, tenant_id: str, document_id: str, spans: Sequence[Span]) -> Placement:
    own = (
        select(originals.c.has_page_images)
        .outerjoin_from(documents, originals)
        .where(documents.c.tenant_id == tenant_id)
    )
    if not (document := await database.row(own.where(documents.c.id == document_id))):
        raise CiteproofError(Code.NOT_FOUND, "there is no such document")
    met = or_(false(), *((word_boxes.c.text_start < end) & (word_boxes.c.text_end > start) for start, end in spans))
    query = select(word_boxes).where(word_boxes.c.document_id == document_id, met).order_by(word_boxes.c.page)
    rows = await database.rows(query.limit(_MOST_PLACED_PAGES))
    pages = {row.page: PageWords(start=row.text_start, boxes=row.boxes) for row in rows}
    return Placement(
        boxes=tuple(box for start, end in spans for box in boxes_of(start, end, pages)),
        has_original=document.has_page_images is not None,
        has_page_images=bool(document.has_page_images),
    )


async def pieces_of(database: Database, original: Row[Any]) -> AsyncIterator[bytes]:
    """Yield the original's bytes. No connection is held while a slow client takes them."""
    same = select(original_pieces.c.content).join(originals).where(originals.c.sha256 == original.sha256)
    for number in range(-(-original.size // _PIECE_BYTES)):
        place = original_pieces.c.document_id == original.document_id, original_pieces.c.number == number
        if not (piece := await database.row(same.where(*place))):
            raise CiteproofError(Code.NOT_FOUND, "the original has just been removed or overwritten")
        yield piece.content


async def read_original(database: Database, original: Row[Any]) -> bytes:
    return b"".join([piece async for piece in pieces_of(database, original)])
