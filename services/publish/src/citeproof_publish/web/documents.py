"""The pages of the collections, and of one stored document."""

from http import HTTPStatus
from itertools import pairwise
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import func, or_, select

from citeproof_contracts.documents import Document
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, CollectionName
from citeproof_judgement.sources import source_of
from citeproof_publish.presentation.evidence import ShownSource
from citeproof_publish.web.rendering import Search, Visitor, page, pages
from citeproof_publish.web.text_blocks import split_blocks
from citeproof_runtime import access, users
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal
from citeproof_views.gather import collection_access, collections, documents, members, originals

_PAGE_SIZE = 50
_WINDOW, _MAX_LINE_LENGTH = 20_000, 2_000

_COLLECTION = select(collections, collection_access.c.users).outerjoin_from(
    collections, collection_access, collection_access.c.collection_id == collections.c.id
)

_Offset = Annotated[int, Query(ge=0, lt=10**9)]


async def collection_sizes(database: Database, visitor: Principal, chosen: str) -> dict[str, int]:
    """Return the number of documents in each collection that the visitor may use.

    The default and the chosen collection are always listed, even if new, so that documents can be added to them.
    """
    named = select(*collections.c["name", "size"]).where(access.visible_collections(visitor))
    sizes = {DEFAULT_COLLECTION: 0} | {row.name: row.size for row in await database.rows(named.order_by("name"))}
    return sizes | {chosen: sizes.get(chosen, 0)}


def routes(database: Database) -> APIRouter:
    router = pages()

    @router.get("/documents")
    async def list_page(
        request: Request,
        visitor: Visitor,
        collection: CollectionName = DEFAULT_COLLECTION,
        search: Search = "",
        skip: _Offset = 0,
    ) -> Response:
        query = (
            select(*documents.c["id", "external_id", "title", "url", "published", "entity"])
            .add_columns(func.jsonb_array_length(documents.c.pages).label("pages"), *members.c["added_at", "added_by"])
            .join_from(members, documents, documents.c.id == members.c.document_id)
            .join(collections, collections.c.id == members.c.collection_id)
            .where(access.visible_collections(visitor), collections.c.name == collection)
        )
        names = documents.c["title", "external_id", "url"]
        query = query.where(*(or_(*(n.icontains(word, autoescape=True) for n in names)) for word in search.split()))
        rows = await database.rows(query.order_by(members.c.id.desc()).offset(skip).limit(_PAGE_SIZE + 1))
        if skip and not rows:
            first_page = {"collection": collection, "search": search}
            return RedirectResponse(f"/documents?{urlencode(first_page)}", HTTPStatus.SEE_OTHER)
        stored = await database.row(
            _COLLECTION.where(collections.c.tenant_id == visitor.tenant_id, collections.c.name == collection)
        )
        locked = bool(stored and stored.id in visitor.hidden)
        return page(
            request,
            "documents.html",
            collections=await collection_sizes(database, visitor, collection),
            collection=collection,
            stored=stored,
            locked=locked,
            users=await users.list_users(database, visitor.tenant_id),
            search=search,
            documents=rows[:_PAGE_SIZE],
            older=skip + _PAGE_SIZE if len(rows) > _PAGE_SIZE else None,
        )

    @router.get("/documents/{document_id}")
    async def document_page(
        request: Request,
        visitor: Visitor,
        document_id: str,
        start: _Offset = 0,
        end: _Offset = 0,
        at: _Offset | None = None,
        run: Annotated[str, Query(pattern=r"^[0-9a-f]*$")] = "",
    ) -> Response:
        """Show a window of the text, starting at `at` or else around the highlighted span."""
        left = max(0, start - _WINDOW // 4) if at is None else at
        window = func.substr(documents.c.text, left + 1, _WINDOW + _MAX_LINE_LENGTH).label("text")
        stored = select(*(column for column in documents.c if column.name != "text"), window)
        row = await database.row(
            stored.where(documents.c.id == document_id, documents.c.tenant_id == visitor.tenant_id)
        )
        if row is None or row.text is None:
            raise CiteproofError(Code.NOT_FOUND, "this document has been removed; a report still shows its quotes")
        document = Document.model_validate(row._asdict())
        first, last = _whole_lines(document.text, mid_line=left > 0 and at is None)
        offset = left + first
        # A paragraph or a table that runs over the end of a page is shown in two pieces, each under its own page.
        breaks = [each.start - left for each in document.pages if first < each.start - left < last]
        passages = [
            (passage, document.page_at(left + low))
            for low, high in pairwise(dict.fromkeys((first, *breaks, last)))
            for passage in split_blocks(document.text[low:high], start - left - low, end - left - low)
        ]
        return page(
            request,
            "document.html",
            shown=ShownSource(source_of(document)),
            has_original=bool(await database.row(select(originals).filter_by(document_id=document_id))),
            passages=passages,
            earlier=max(0, offset - _WINDOW) if offset else None,
            later=left + last if last < len(document.text) or last == _WINDOW + _MAX_LINE_LENGTH else None,
            kept={"start": start, "end": end, "run": run},
        )

    return router


def _whole_lines(text: str, *, mid_line: bool) -> tuple[int, int]:
    """Return the start and end of the window, on line boundaries. `mid_line`: the text may start mid-line."""
    first = text.find("\n", 0, _MAX_LINE_LENGTH) + 1 if mid_line else 0
    return first, (text.find("\n", _WINDOW) + 1) or len(text)
