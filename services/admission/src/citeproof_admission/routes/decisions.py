"""Routes for decisions on a SWOT's items, and for proposals to act on them."""

from typing import Annotated

from fastapi import APIRouter, Query

from citeproof_admission import decisions, proposals
from citeproof_contracts.items import ApprovalDecision, DecisionRequest, Item, Proposal, ProposalRequest, ProposalStatus
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.resources import Resources


def routes(resources: Resources) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["market"])

    @router.get("/runs/{run_id}/items")
    async def list_items(run_id: str, caller: Caller) -> list[Item]:
        """List a report's items with their current decisions."""
        return await decisions.load_items(resources.database, caller.tenant_id, run_id)

    @router.put("/runs/{run_id}/items/{ref}/decision")
    async def decide_item(run_id: str, ref: str, request: DecisionRequest, caller: Caller) -> Item:
        """Record a decision. Later reports inherit it for as long as the item's evidence stays the same."""
        return await decisions.decide(resources, caller, run_id, ref, request)

    @router.delete("/runs/{run_id}/items/{ref}/decision")
    async def reopen_item(run_id: str, ref: str, caller: Caller) -> Item:
        return await decisions.decide(resources, caller, run_id, ref, None)

    @router.post("/proposals", status_code=201)
    async def propose(request: ProposalRequest, caller: Caller) -> Proposal:
        """Create a recommendation if the item's confidence is low, and otherwise a request for approval."""
        return await proposals.propose(resources, caller, request)

    @router.get("/proposals")
    async def list_proposals(
        caller: Caller,
        limit: Annotated[int, Query(ge=1, le=500)] = 100,
        after: Annotated[str | None, Query(description="The last `proposal_id` of the page before.")] = None,
        status: ProposalStatus | None = None,
        run_id: str | None = None,
    ) -> list[Proposal]:
        """Newest first."""
        return await proposals.load_page(resources.database, caller.tenant_id, limit, after, status, run_id)

    @router.post("/proposals/{proposal_id}/ruling")
    async def rule_on_proposal(proposal_id: str, ruling: ApprovalDecision, caller: Caller) -> Proposal:
        """Approve or reject a proposal. Its requester may not do so."""
        return await proposals.decide_proposal(resources, caller, proposal_id, ruling)

    return router
