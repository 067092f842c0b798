"""Routes for decisions on a SWOT's items, and for proposals to act on them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import AwareDatetime

from citeproof_admission import decisions, items, proposals
from citeproof_contracts.items import (
    ApprovalDecision,
    DecisionRequest,
    Item,
    Proposal,
    ProposalRequest,
    ProposalStatus,
    Withdrawal,
)
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.resources import Resources

Seen = Annotated[
    AwareDatetime | Literal["none", "any"] | None,
    Query(
        description="The `decided_at` of the decision that you saw, `none` or `any`. If it has changed: `conflict`. "
        "Without it, another user's decision is a `conflict`."
    ),
]


def routes(resources: Resources) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["market"])

    @router.get("/runs/{run_id}/items")
    async def list_items(run_id: str, caller: Caller) -> list[Item]:
        """List a report's items with their current decisions and proposals."""
        async with resources.database.transaction() as connection:
            return list((await items.load_report(connection, caller.tenant_id, run_id)).items)

    @router.put("/runs/{run_id}/items/{ref}/decision")
    async def decide_item(run_id: str, ref: str, request: DecisionRequest, caller: Caller, seen: Seen = None) -> Item:
        """Record a decision. Later reports inherit it for as long as the item's evidence stays the same."""
        return await decisions.decide(resources, caller, run_id, ref, request, seen)

    @router.delete("/runs/{run_id}/items/{ref}/decision")
    async def reopen_item(run_id: str, ref: str, caller: Caller, seen: Seen = None) -> Item:
        return await decisions.decide(resources, caller, run_id, ref, None, seen)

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
        return await proposals.load_page(resources.database, caller, limit, after, status, run_id)

    @router.post("/proposals/{proposal_id}/ruling")
    async def rule_on_proposal(proposal_id: str, ruling: ApprovalDecision, caller: Caller) -> Proposal:
        """Approve or reject a proposal. Its requester may not do so."""
        return await proposals.decide_proposal(resources, caller, proposal_id, ruling)

    @router.post("/proposals/{proposal_id}/withdrawal")
    async def withdraw_proposal(proposal_id: str, caller: Caller, withdrawal: Withdrawal | None = None) -> Proposal:
        """Withdraw an open proposal. Only its requester may do so."""
        return await proposals.withdraw(resources, caller, proposal_id, withdrawal.reason if withdrawal else None)

    return router
