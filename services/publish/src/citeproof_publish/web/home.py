"""The home page: start a run, add documents, see the latest runs."""

from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, CollectionName
from citeproof_contracts.kinds.swot import SwotInput
from citeproof_publish.web.documents import collection_sizes
from citeproof_publish.web.forms import FORMS
from citeproof_publish.web.market import market_runs
from citeproof_publish.web.rendering import Visitor, page, pages
from citeproof_publish.web.run_list import list_runs
from citeproof_runtime import usage
from citeproof_runtime.resources import Resources

_LATEST = 6


def routes(resources: Resources) -> APIRouter:
    router, database = pages(), resources.database

    @router.get("/")
    async def home(
        request: Request, visitor: Visitor, form: str = "ask", collection: CollectionName = DEFAULT_COLLECTION
    ) -> Response:
        if not visitor.may_write:
            return RedirectResponse("/runs", HTTPStatus.SEE_OTHER)
        if form not in FORMS:
            raise CiteproofError(Code.NOT_FOUND, "there is no such form")
        async with database.transaction() as connection:
            used = await usage.usage_of(connection, visitor.tenant_id, resources.clock())
        return page(
            request,
            "home.html",
            forms=FORMS,
            form=FORMS[form],
            collections=await collection_sizes(database, visitor, collection),
            collection=collection,
            runs=(await list_runs(database, visitor, _LATEST))[0],
            used=used,
            market_runs=await market_runs(database, visitor) if form == SwotInput.kind else [],
        )

    return router
