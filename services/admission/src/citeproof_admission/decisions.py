"""Store and read users' decisions on the items of a SWOT."""

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert

from citeproof_admission.tables import decisions
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import ItemDecided
from citeproof_contracts.items import DecisionRequest, Item, StoredDecision
from citeproof_contracts.report import Report
from citeproof_market.swot.decisions import decision_applies, with_inherited_decision
from citeproof_runtime.accounts import Principal
from citeproof_runtime.database import Database
from citeproof_runtime.resources import Resources
from citeproof_views import market_queries
from citeproof_views.publish import reports


async def load_items(database: Database, tenant_id: str, run_id: str) -> list[Item]:
    """Return a report's items with their current decisions. The report itself never changes."""
    query = select(reports.c.report).where(reports.c.run_id == run_id, reports.c.tenant_id == tenant_id)
    async with database.transaction() as connection:
        stored = await connection.scalar(query)
        decided = await market_queries.decisions_of(connection, tenant_id)
    if stored is None:
        raise CiteproofError(Code.NOT_FOUND, "there is no such report")
    return [with_inherited_decision(item, decided) for item in Report.model_validate_json(stored).items]


async def load_item(database: Database, tenant_id: str, run_id: str, ref: str) -> Item:
    items = {item.ref: item for item in await load_items(database, tenant_id, run_id)}
    if ref.upper() not in items:
        raise CiteproofError(Code.NOT_FOUND, f"the report has no such item; it has {', '.join(items) or 'none'}")
    return items[ref.upper()]


async def decide(resources: Resources, user: Principal, run_id: str, ref: str, request: DecisionRequest | None) -> Item:
    """Record a decision on an item. With no `request`, clear its decision."""
    tenant_id = user.tenant_id
    item = await load_item(resources.database, tenant_id, run_id, ref)
    new_decisions = []
    async with resources.outbox.transaction() as transaction:
        earlier = await market_queries.decisions_of(transaction.connection, tenant_id)
        replaced = [decided.evidence_hash for decided in earlier if decision_applies(decided, item)]
        await transaction.execute(
            delete(decisions).where(decisions.c.tenant_id == tenant_id, decisions.c.evidence_hash.in_(replaced))
        )
        if request:
            item_fields = item.model_dump(include={"evidence_hash", "quadrant", "basis"})
            new_decisions.append(
                StoredDecision(
                    **dict(request), **item_fields, run_id=run_id, user_id=user.user_id, decided_at=resources.clock()
                )
            )
            row = new_decisions[0].model_dump() | new_decisions[0].model_dump(mode="json", include={"basis"})
            statement = insert(decisions).values(tenant_id=tenant_id, **row)
            await transaction.execute(statement.on_conflict_do_update(constraint=decisions.primary_key, set_=row))
        choice = request.choice if request else None
        transaction.emit(
            tenant_id,
            ItemDecided(
                run_id=run_id, item_ref=item.ref, evidence_hash=item.evidence_hash, choice=choice, user_id=user.user_id
            ),
        )
    return with_inherited_decision(item, new_decisions)
