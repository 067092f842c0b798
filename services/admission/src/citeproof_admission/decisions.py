"""Store users' decisions on the items of a SWOT."""

from datetime import datetime

from sqlalchemy import delete
from sqlalchemy.dialects.postgresql import insert

from citeproof_admission.items import item_of, load_report, lock_decisions
from citeproof_admission.proposals import withdraw_open
from citeproof_admission.tables import decisions
from citeproof_contracts.access import Action
from citeproof_contracts.events import ItemDecided
from citeproof_contracts.items import Choice, DecisionRequest, Item, StoredDecision
from citeproof_market.swot.decisions import decision_applies, require_decision_seen
from citeproof_runtime import access, audit_log
from citeproof_runtime.accounts import Principal
from citeproof_runtime.resources import Resources
from citeproof_views import market_queries


async def decide(
    resources: Resources,
    user: Principal,
    run_id: str,
    ref: str,
    request: DecisionRequest | None,
    seen: datetime | str | None,
) -> Item:
    """Record a decision on an item or, with no `request`, clear it. A dismissal withdraws the item's open proposals."""
    tenant_id, choice = user.tenant_id, request.choice if request else None
    async with resources.outbox.transaction() as transaction:
        await lock_decisions(transaction.connection, tenant_id)
        item = item_of(await load_report(transaction.connection, tenant_id, run_id), ref)
        require_decision_seen(item, seen, user.user_id, choice)
        earlier = await market_queries.decisions_of(transaction.connection, tenant_id)
        replaced = [decided.evidence_hash for decided in earlier if decision_applies(decided, item)]
        await transaction.execute(
            delete(decisions).where(decisions.c.tenant_id == tenant_id, decisions.c.evidence_hash.in_(replaced))
        )
        if request:
            item_fields = item.model_dump(include={"evidence_hash", "quadrant", "basis"})
            decision = StoredDecision(
                **dict(request), **item_fields, run_id=run_id, user_id=user.user_id, decided_at=resources.clock()
            )
            row = decision.model_dump() | decision.model_dump(mode="json", include={"basis"})
            statement = insert(decisions).values(tenant_id=tenant_id, **row)
            await transaction.execute(statement.on_conflict_do_update(constraint=decisions.primary_key, set_=row))
            if request.choice is Choice.DISMISSED:
                await withdraw_open(transaction, tenant_id, item, decision)
        await audit_log.record(
            transaction.connection, user, Action.ITEM_DECIDED, run_id, f"{item.ref} {choice or 'reopened'}"
        )
        transaction.emit(
            tenant_id,
            ItemDecided(
                run_id=run_id, item_ref=item.ref, evidence_hash=item.evidence_hash, choice=choice, user_id=user.user_id
            ),
            private=bool(await access.private_among(transaction.connection, [run_id])),
        )
        return item_of(await load_report(transaction.connection, tenant_id, run_id), ref)
