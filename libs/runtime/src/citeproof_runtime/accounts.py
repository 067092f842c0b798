"""Tenants, their users and API keys."""

import hashlib
import re
import secrets
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.dialects.postgresql import insert

from citeproof_runtime.database import Database
from citeproof_runtime.plans import limits_from
from citeproof_runtime.tables.tenants import api_keys, tenants, users

TENANT_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,62}")
_HOLDER = (
    select(api_keys.c.tenant_id, api_keys.c.user_id, api_keys.c.id, tenants.c.plan, tenants.c.limits)
    .join_from(api_keys, tenants)
    .where(api_keys.c.sha256 == bindparam("sha256"), api_keys.c.revoked_at.is_(None))
)


@dataclass(frozen=True)
class Principal:
    tenant_id: str
    user_id: str | None = None
    key_id: str | None = None
    requests_per_minute: int | None = None


def new_key() -> str:
    return f"cp_{secrets.token_urlsafe(32)}"


def _digest(key: str) -> str:
    """A key is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()


async def add_tenant(database: Database, tenant_id: str, plan: str) -> bool:
    """False if it is already there."""
    adding = insert(tenants).values(id=tenant_id, plan=plan).on_conflict_do_nothing()
    return await database.row(adding.returning(tenants.c.id)) is not None


async def add_key(database: Database, tenant_id: str, user_id: str, key: str) -> str:
    """Give a key to a user, who is added if new. Returns the key's id, which is no secret."""
    digest = _digest(key)
    row = {"id": digest[:12], "sha256": digest, "tenant_id": tenant_id, "user_id": user_id}
    async with database.transaction() as connection:
        await connection.execute(insert(users).values(tenant_id=tenant_id, id=user_id).on_conflict_do_nothing())
        await connection.execute(insert(api_keys).values(row).on_conflict_do_nothing())
    return row["id"]


async def holder_of(database: Database, key: str) -> Principal | None:
    row = await database.row(_HOLDER, {"sha256": _digest(key)})
    if row is None:
        return None
    return Principal(row.tenant_id, row.user_id, row.id, limits_from(row.plan, row.limits).requests_per_minute)
