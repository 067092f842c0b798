"""Gather's part of the HTTP API."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.responses import PlainTextResponse

from citeproof_contracts.access import CollectionAccess, Role
from citeproof_contracts.documents import Added, Document
from citeproof_contracts.drafts import ReadDraft
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, CollectionName
from citeproof_contracts.library import (
    Collection,
    CollectionChange,
    Collections,
    DocumentDetails,
    FileVersions,
    MemberPage,
    Unchanged,
    UploadIds,
    UploadResult,
    UploadResults,
)
from citeproof_contracts.search import Hit, SearchRequest, SearchResult
from citeproof_gather.library.catalog import Catalog
from citeproof_gather.library.drafts import draft_of
from citeproof_gather.library.library import Library
from citeproof_gather.library.revisions import Revisions
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_runtime import access
from citeproof_runtime.database import Database
from citeproof_runtime.http.auth import AnyCaller, Caller
from citeproof_runtime.principal import Principal

Id = Annotated[str, Path(pattern=r"^[^\x00,]*$")]
_Successor = Annotated[
    str | None,
    Query(pattern="^[0-9a-f]+$", description="The document that takes its place. It then stays readable for reports."),
]
_Wait = Annotated[float, Query(ge=0, le=60)]


def reading_routes(database: Database, library: Library) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["documents"])

    @router.get("/readings/{upload_id}")
    async def get_reading(caller: Caller, upload_id: Id, wait: _Wait = 0) -> UploadResult:
        """What became of an upload, waiting up to `wait` seconds for it to be read."""
        (result,) = await library.intake.wait_for(caller.tenant_id, [upload_id], wait)
        return result

    @router.post("/readings/batch")
    async def get_readings(caller: AnyCaller, request: UploadIds, wait: _Wait = 0) -> UploadResults:
        """What became of several uploads, waiting up to `wait` seconds for all of them to be read."""
        if await _hides_upload(database, caller, request.upload_ids):
            raise CiteproofError(Code.NOT_FOUND, "there is no such upload")
        return UploadResults(results=tuple(await library.intake.wait_for(caller.tenant_id, request.upload_ids, wait)))

    @router.get("/readings/{upload_id}/draft")
    async def get_draft(caller: Caller, upload_id: Id) -> ReadDraft:
        """An upload as the `draft` and `file` of a check. It waits for the upload to be read."""
        return await draft_of(library, caller.tenant_id, upload_id)

    return router


def document_routes(database: Database, library: Library, catalog: Catalog) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["documents"])

    @router.get("/documents/{document_id}")
    async def get_document(caller: Caller, document_id: Id) -> Document:
        if document := await library.store.get(caller.tenant_id, document_id):
            return document
        raise CiteproofError(Code.NOT_FOUND, "there is no such document, or its text has been removed")

    @router.get("/documents/{document_id}/text", response_class=PlainTextResponse)
    async def get_text(caller: Caller, document_id: Id) -> PlainTextResponse:
        """The stored text, exactly."""
        document = await get_document(caller, document_id)
        return PlainTextResponse(document.text, headers={"X-Content-Type-Options": "nosniff"})

    @router.post("/search")
    async def search(caller: AnyCaller, request: SearchRequest) -> SearchResult:
        """The sections that bear most on a query, best first."""
        if await _hides_upload(database, caller, request.uploads):
            raise CiteproofError(Code.NOT_FOUND, "uploads: there is no such upload")
        corpus = await _corpus_for(library, catalog, caller, request)
        if unreadable_reason := corpus.unreadable_reason:
            raise CiteproofError(Code.INVALID_INPUT, unreadable_reason)
        sections = await corpus.search(request.query, request.top, fill=False)
        return SearchResult(hits=tuple(map(_hit, sections)), retrieval=corpus.retrieval, unchecked=corpus.unchecked)

    return router


def collection_routes(catalog: Catalog) -> APIRouter:
    router = APIRouter(prefix="/v1/collections", tags=["collections"])

    @router.get("")
    async def list_collections(caller: Caller) -> Collections:
        return Collections(collections=tuple(await catalog.collections(caller)))

    @router.get("/{name}")
    async def get_collection(caller: Caller, name: CollectionName) -> Collection:
        return await catalog.describe(await catalog.find(caller, name))

    @router.patch("/{name}")
    async def rename_collection(caller: Caller, name: CollectionName, change: CollectionChange) -> Collection:
        """Rechecks and schedules that read the collection follow it to its new name."""
        return await catalog.describe(await catalog.rename(caller, name, change.name))

    @router.put("/{name}/access")
    async def set_access(caller: Caller, name: CollectionName, change: CollectionAccess) -> Collection:
        """Limit a collection and every report that read it to named users, or open it. A new one is made, empty."""
        return await catalog.describe(await catalog.set_users(caller, name, change.users))

    @router.delete("/{name}", status_code=204)
    async def remove_collection(caller: Caller, name: CollectionName) -> None:
        await catalog.remove(caller, name)

    return router


def member_routes(library: Library, catalog: Catalog, revisions: Revisions) -> APIRouter:
    router = APIRouter(prefix="/v1/collections", tags=["collections"])

    @router.post("/{name}/unchanged")
    async def find_unchanged(caller: Caller, name: CollectionName, request: FileVersions) -> Unchanged:
        """Which of these files need not be uploaded again."""
        as_of = await catalog.now()
        return Unchanged(files=await library.intake.unchanged(caller.tenant_id, name, request.files), as_of=as_of)

    @router.get("/{name}/documents")
    async def list_documents(
        caller: Caller,
        name: CollectionName,
        after: Annotated[int, Query(ge=0, lt=10**15, description="The `next` of the page before.")] = 0,
        limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    ) -> MemberPage:
        return await catalog.documents(caller, name, after, limit)

    @router.delete("/{name}/documents/{document_id}", status_code=204)
    async def remove_document(
        caller: Caller, name: CollectionName, document_id: Id, replaced_by: _Successor = None
    ) -> None:
        await catalog.remove(caller, name, document_id, replaced_by)

    @router.patch("/{name}/documents/{document_id}")
    async def describe_document(
        caller: Caller, name: CollectionName, document_id: Id, details: DocumentDetails
    ) -> Added:
        """Set a document's title, date or entity. Documents never change, so a new one replaces it."""
        return await revisions.describe(caller, name, document_id, details)

    @router.post("/{name}/documents/{document_id}/reread")
    async def reread_document(caller: Caller, name: CollectionName, document_id: Id) -> Added:
        """Read the document's original again. If the text differs, a new document replaces it."""
        return await revisions.reread(caller, name, document_id)

    return router


async def _hides_upload(database: Database, caller: Principal, upload_ids: Sequence[str]) -> bool:
    if not (caller.hidden and upload_ids):
        return False
    async with database.transaction() as connection:
        return await access.hides_upload(connection, caller, upload_ids)


async def _corpus_for(library: Library, catalog: Catalog, caller: Principal, request: SearchRequest) -> Corpus:
    tenant_id = caller.tenant_id
    if request.documents is not None:
        # They are stored, so that the hits can be opened.
        caller.require_role(Role.MEMBER)
        documents = await library.store.put(tenant_id, [row.content for row in request.documents], within_quota=True)
        return await Corpus(tenant_id, library.store).including(documents)
    optional = request.uploads and request.collection == DEFAULT_COLLECTION
    latest = await (catalog.find_if_any if optional else catalog.find)(caller, request.collection)
    view = await library.indexes.view(tenant_id, latest.id, latest.version) if latest else None
    return await library.corpus_with_uploads(tenant_id, request.uploads, view)


def _hit(section: Section) -> Hit:
    page = section.document.page_at(section.start)
    number, label = (page.number, page.label) if page else (None, None)
    return Hit(**section.retrieved.model_dump(), text=section.text, page=number, page_label=label)
