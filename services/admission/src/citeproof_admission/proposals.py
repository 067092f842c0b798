"""Proposals to act on a SWOT's items. The outcome is only an event: citeproof itself changes nothing in a store."""

from sqlalchemy import insert, select, update

from citeproof_admission.items import find_report, item_of, load_report, lock_decisions
from citeproof_admission.tables import proposals
from citeproof_contracts.access import Action
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import ProposalCreated, ProposalDecided
from citeproof_contracts.items import ApprovalDecision, Decision, Item, Proposal, ProposalRequest, ProposalStatus
from citeproof_market.swot.decisions import apply_ruling, initial_proposal_status, require_not_dismissed, withdrawn
from citeproof_runtime import access, audit_log
from citeproof_runtime.accounts import Principal
from citeproof_runtime.database import Database
from citeproof_runtime.ids import new_id
from citeproof_runtime.messaging.outbox import Transaction
from citeproof_runtime.resources import Resources
from citeproof_views import market_queries


async def propose(resources: Resources, user: Principal, request: ProposalRequest) -> Proposal:
    """Create a proposal. If the same action on the same evidence is still undecided, return that one."""
    async with resources.outbox.transaction() as transaction:
        await lock_decisions(transaction.connection, user.tenant_id)
        if await access.hides_run(transaction.connection, user, request.run_id):
            raise CiteproofError(Code.NOT_FOUND, "there is no such report")
        report = await load_report(transaction.connection, user.tenant_id, request.run_id)
        item = item_of(report, request.item_ref)
        proposal = Proposal(
            proposal_id=new_id(),
            run_id=request.run_id,
            item_ref=item.ref,
            evidence_hash=item.evidence_hash,
            store=report.input.get("store") or "",
            finding=f"{item.title}. {item.text}",
            action=request.action or item.advice,
            status=initial_proposal_status(item),
            requested_by=user.user_id,
            created_at=resources.clock(),
        )
        earlier = await market_queries.proposals_on(transaction.connection, user.tenant_id, [item.evidence_hash])
        if same := next((each for each in earlier if each.open and each.action == proposal.action), None):
            return same
        await transaction.execute(insert(proposals).values(tenant_id=user.tenant_id, **proposal.model_dump()))
        await _announce(transaction, user.tenant_id, ProposalCreated(**dict(proposal)))
    return proposal


async def decide_proposal(
    resources: Resources, user: Principal, proposal_id: str, ruling: ApprovalDecision
) -> Proposal:
    """Approve or reject a proposal. One on an item that is dismissed is not approved."""
    async with resources.outbox.transaction() as transaction:
        stored = await _locked_proposal(transaction, user.tenant_id, proposal_id)
        proposal = apply_ruling(stored, ruling, user.user_id, resources.clock())
        if ruling.approved and (report := await find_report(transaction.connection, user.tenant_id, proposal.run_id)):
            require_not_dismissed(item_of(report, proposal.item_ref))
        return await _close(transaction, user.tenant_id, proposal)


async def withdraw(resources: Resources, user: Principal, proposal_id: str, reason: str | None) -> Proposal:
    """Withdraw one of the user's own proposals."""
    async with resources.outbox.transaction() as transaction:
        proposal = await _locked_proposal(transaction, user.tenant_id, proposal_id)
        if proposal.requested_by != user.user_id:
            raise CiteproofError(Code.FORBIDDEN, f"only {proposal.requested_by}, who proposed it, may withdraw it")
        return await _close(transaction, user.tenant_id, withdrawn(proposal, user.user_id, resources.clock(), reason))


async def withdraw_open(transaction: Transaction, tenant_id: str, item: Item, dismissal: Decision) -> None:
    """Withdraw the open proposals on an item that is being dismissed."""
    reason = f"The item was dismissed: {dismissal.reason}"
    for proposal in await market_queries.proposals_on(transaction.connection, tenant_id, [item.evidence_hash]):
        if proposal.open:
            await _close(transaction, tenant_id, withdrawn(proposal, dismissal.user_id, dismissal.decided_at, reason))


async def _locked_proposal(transaction: Transaction, tenant_id: str, proposal_id: str) -> Proposal:
    await lock_decisions(transaction.connection, tenant_id)
    query = select(proposals).where(proposals.c.tenant_id == tenant_id, proposals.c.proposal_id == proposal_id)
    if (stored := (await transaction.execute(query)).first()) is None:
        raise CiteproofError(Code.NOT_FOUND, "there is no such proposal")
    return Proposal(**stored._asdict())


async def _close(transaction: Transaction, tenant_id: str, proposal: Proposal) -> Proposal:
    own = proposals.c.proposal_id == proposal.proposal_id
    await transaction.execute(update(proposals).where(own).values(proposal.model_dump()))
    decider = Principal(tenant_id, proposal.decided_by)
    await audit_log.record(
        transaction.connection, decider, Action.PROPOSAL_DECIDED, proposal.proposal_id, proposal.status
    )
    await _announce(transaction, tenant_id, ProposalDecided(**dict(proposal)))
    return proposal


async def _announce(transaction: Transaction, tenant_id: str, event: ProposalCreated) -> None:
    transaction.emit(tenant_id, event, private=bool(await access.private_among(transaction.connection, [event.run_id])))


async def load_page(
    database: Database,
    caller: Principal,
    limit: int,
    after: str | None,
    status: ProposalStatus | None,
    run_id: str | None,
) -> list[Proposal]:
    """Return a page of the proposals that the caller may see, newest first."""
    query = select(proposals).where(
        proposals.c.tenant_id == caller.tenant_id, access.of_visible_run(caller, proposals.c.run_id)
    )
    query = query.where(
        *(proposals.c[name] == value for name, value in (("status", status), ("run_id", run_id)) if value)
    )
    if after:
        query = query.where(proposals.c.proposal_id < after)
    rows = await database.rows(query.order_by(proposals.c.proposal_id.desc()).limit(limit))
    return [Proposal(**row._asdict()) for row in rows]
