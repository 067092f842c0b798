"""Writes and reads the audit log. Services may add entries, but not change or delete them."""

import hashlib
import time

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.access import Action, AuditEntry, AuditPage
from citeproof_runtime.database import Database
from citeproof_runtime.ids import new_id
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import audit_log

_INSERT = insert(audit_log).on_conflict_do_nothing()
# Anyone can be refused without limit, so the same refusal is recorded once a minute.
_REFUSALS = {Action.KEY_REFUSED, Action.SIGN_IN_REFUSED, Action.REQUEST_REFUSED}


async def record(
    through: AsyncConnection | Database, actor: Principal | None, action: Action, target: str, detail: str = ""
) -> None:
    """Add an entry. Pass the connection of the change that it records, so that both are stored or neither.

    With no `actor` the entry belongs to no tenant, and only the operator sees it.
    """
    tenant_id, user_id = (actor.tenant_id, actor.user_id) if actor else (None, None)
    entry = {"tenant_id": tenant_id, "user_id": user_id, "action": action, "target": target, "detail": detail}
    this_minute = repr((entry, time.time() // 60)).encode()
    entry["id"] = hashlib.sha256(this_minute).hexdigest()[:32] if action in _REFUSALS else new_id()
    await (through.rows if isinstance(through, Database) else through.execute)(_INSERT, entry)


async def read(
    database: Database,
    tenant_id: str | None,
    limit: int,
    after: int | None = None,
    user: str | None = None,
    action: str | None = None,
) -> AuditPage:
    """Return a page of a tenant's entries, or of those of no tenant, newest first. `action` may be a prefix."""
    query = select(audit_log).where(audit_log.c.tenant_id == tenant_id)
    if after:
        query = query.where(audit_log.c.position < after)
    if user:
        query = query.where(audit_log.c.user_id == user)
    if action:
        query = query.where(audit_log.c.action.startswith(action, autoescape=True))
    rows = await database.rows(query.order_by(audit_log.c.position.desc()).limit(limit + 1))
    entries = tuple(AuditEntry(**row._asdict(), user=row.user_id) for row in rows[:limit])
    return AuditPage(entries=entries, next=str(rows[limit - 1].position) if len(rows) > limit else None)
