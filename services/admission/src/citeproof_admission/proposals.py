"""Proposals to act on a SWOT's items. The outcome is only an event: citeproof itself changes nothing in a store."""

from sqlalchemy import select, update
from sqlalchemy.dialects.postgresql import insert

from citeproof_admission.decisions import load_item
from citeproof_admission.tables import proposals
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import ProposalCreated, ProposalDecided
from citeproof_contracts.items import ApprovalDecision, Proposal, ProposalRequest, ProposalStatus
from citeproof_market.swot.decisions import apply_ruling, initial_proposal_status
from citeproof_runtime.accounts import Principal
from citeproof_runtime.database import Database
from citeproof_runtime.ids import new_id
from citeproof_runtime.resources import Resources


async def propose(resources: Resources, user: Principal, request: ProposalRequest) -> Proposal:
    """Create a proposal. If the same action on the same evidence is still undecided, return that one."""
    item = await load_item(resources.database, user.tenant_id, request.run_id, request.item_ref)
    row = {
        "tenant_id": user.tenant_id,
        "evidence_hash": item.evidence_hash,
        "action": request.action or item.advice,
        "status": initial_proposal_status(item),
    }
    statement = insert(proposals).values(
        proposal_id=new_id(),
        run_id=request.run_id,
        item_ref=item.ref,
        requested_by=user.user_id,
        created_at=resources.clock(),
        **row,
    )
    async with resources.outbox.transaction() as transaction:
        if stored := (await transaction.execute(statement.on_conflict_do_nothing().returning(proposals))).first():
            transaction.emit(user.tenant_id, ProposalCreated(**stored._asdict()))
        else:
            same = select(proposals).where(*(proposals.c[name] == row[name] for name in row if name != "status"))
            stored = (await transaction.execute(same.order_by(proposals.c.proposal_id.desc()).limit(1))).one()
    return Proposal(**stored._asdict())


async def decide_proposal(
    resources: Resources, user: Principal, proposal_id: str, ruling: ApprovalDecision
) -> Proposal:
    """Approve or reject a proposal."""
    conditions = (proposals.c.tenant_id == user.tenant_id, proposals.c.proposal_id == proposal_id)
    async with resources.outbox.transaction() as transaction:
        stored = (await transaction.execute(select(proposals).where(*conditions).with_for_update())).first()
        if stored is None:
            raise CiteproofError(Code.NOT_FOUND, "there is no such proposal")
        proposal = apply_ruling(Proposal(**stored._asdict()), ruling, user.user_id, resources.clock())
        await transaction.execute(update(proposals).where(*conditions).values(proposal.model_dump()))
        transaction.emit(user.tenant_id, ProposalDecided(**dict(proposal)))
    return proposal


async def load_page(
    database: Database, tenant_id: str, limit: int, after: str | None, status: ProposalStatus | None, run_id: str | None
) -> list[Proposal]:
    """Return a page of the tenant's proposals, newest first."""
    query = select(proposals).where(proposals.c.tenant_id == tenant_id)
    query = query.where(
        *(proposals.c[name] == value for name, value in (("status", status), ("run_id", run_id)) if value)
    )
    if after:
        query = query.where(proposals.c.proposal_id < after)
    rows = await database.rows(query.order_by(proposals.c.proposal_id.desc()).limit(limit))
    return [Proposal(**row._asdict()) for row in rows]
