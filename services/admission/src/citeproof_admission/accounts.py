"""Adds and changes tenants, their users and API keys. `citeproof admin` calls these as the database's owner."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Row, select, update
from sqlalchemy.dialects.postgresql import insert

from citeproof_admission.plans import Limits, limits_from, load_plans
from citeproof_contracts.access import Key, Role
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import users
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import api_keys, tenants

TENANT_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,62}")


async def add_tenant(database: Database, tenant_id: str, plan: str) -> bool:
    """Add a tenant. Return False if it already exists."""
    if not TENANT_ID.fullmatch(tenant_id):
        raise CiteproofError(Code.INVALID_INPUT, "tenant: must be up to 63 lowercase letters, digits, `-` and `_`")
    await _valid_limits(database, plan, {})
    adding = insert(tenants).values(id=tenant_id, plan=plan).on_conflict_do_nothing()
    return await database.row(adding.returning(tenants.c.id)) is not None


async def list_tenants(database: Database) -> Sequence[Row[Any]]:
    return await database.rows(select(tenants).order_by(tenants.c.id))


async def find_tenant(database: Database, tenant_id: str) -> Row[Any]:
    if row := await database.row(select(tenants).where(tenants.c.id == tenant_id)):
        return row
    raise CiteproofError(Code.NOT_FOUND, f"there is no tenant `{tenant_id}`")


async def change_tenant(database: Database, tenant_id: str, plan: str | None, changes: Mapping[str, object]) -> Limits:
    """Change a tenant's plan or limits, and return its limits. A new plan clears the tenant's overrides."""
    tenant = await find_tenant(database, tenant_id)
    own = {**({} if plan else tenant.limits), **changes}
    limits = await _valid_limits(database, plan or tenant.plan, own)
    stored = {"plan": plan or tenant.plan, "limits": limits.model_dump(mode="json", include=set(own))}
    await database.rows(update(tenants).where(tenants.c.id == tenant_id).values(stored))
    return limits


async def _valid_limits(database: Database, plan: str, own: dict[str, object]) -> Limits:
    if plan not in (plans := await load_plans(database)):
        raise CiteproofError(Code.INVALID_INPUT, f"plan: must be one of {', '.join(plans)}")
    try:
        return limits_from(plans[plan], own)
    except ValidationError as error:
        raise CiteproofError.invalid(error.errors()) from None


async def set_role(database: Database, tenant_id: str, user_id: str, role: Role) -> None:
    await find_tenant(database, tenant_id)
    async with database.transaction() as connection:
        await users.set_role(connection, Principal(tenant_id), user_id, role)


async def add_key(
    database: Database,
    tenant_id: str,
    user_id: str,
    key: str,
    role: Role | None = None,
    expires_at: datetime | None = None,
) -> Key:
    """Store a user's key, adding the user if new. With no `role`, a new user is an admin."""
    await find_tenant(database, tenant_id)
    async with database.transaction() as connection:
        await users.set_role(connection, Principal(tenant_id), user_id, role)
        return await users.add_key(connection, Principal(tenant_id), user_id, key, expires_at)


async def list_keys(database: Database, tenant_id: str) -> list[Key]:
    await find_tenant(database, tenant_id)
    return await users.list_keys(database, tenant_id)


async def revoke_keys(database: Database, tenant_id: str, key_or_user_id: str) -> int:
    """Revoke one key, or all of one user's. Return how many were revoked."""
    named = (api_keys.c.id == key_or_user_id) | (api_keys.c.user_id == key_or_user_id)
    async with database.transaction() as connection:
        if revoked := await users.revoke_keys(connection, Principal(tenant_id), named):
            return revoked
    raise CiteproofError(Code.NOT_FOUND, f"`{tenant_id}` has no active key or user `{key_or_user_id}`")
