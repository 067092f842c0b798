"""The page of proposals."""

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from citeproof_contracts.items import Proposal, ProposalStatus
from citeproof_publish.web.rendering import Visitor, page, pages
from citeproof_runtime import access
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal
from citeproof_views.admission import proposals

_PAGE_SIZE = 200


async def load_proposals(database: Database, visitor: Principal) -> list[Proposal]:
    """Return the proposals that the visitor may see: pending ones first, then newest first."""
    order = (proposals.c.status != ProposalStatus.PENDING, proposals.c.proposal_id.desc())
    visible = proposals.c.tenant_id == visitor.tenant_id, access.of_visible_run(visitor, proposals.c.run_id)
    query = select(proposals).where(*visible).order_by(*order).limit(_PAGE_SIZE)
    return [Proposal.model_validate(row._asdict()) for row in await database.rows(query)]


def routes(database: Database) -> APIRouter:
    router = pages()

    @router.get("/approvals")
    async def approvals_page(request: Request, visitor: Visitor) -> Response:
        return page(request, "approvals.html", proposals=await load_proposals(database, visitor))

    return router
