"""Adds and changes a tenant's users and their API keys. Each change is recorded in the audit log."""

import re
import secrets
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.access import USER_ID, Action, Key, KeyOrigin, Role, User
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import audit_log
from citeproof_runtime.accounts import hash_token
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import api_keys, users

_KEYS = select(api_keys, users.c.role).join_from(api_keys, users).order_by(api_keys.c.created_at)


def new_key() -> str:
    return f"cp_{secrets.token_urlsafe(32)}"


async def list_users(database: Database, tenant_id: str) -> list[User]:
    rows = await database.rows(select(users).filter_by(tenant_id=tenant_id).order_by(users.c.id))
    return [User(tenant_id=tenant_id, user_id=row.id, role=row.role) for row in rows]


async def set_role(connection: AsyncConnection, actor: Principal, user_id: str, role: Role | None) -> None:
    """Give a user a role, adding the user if new. With no `role` a new user is an admin, and another is unchanged."""
    if not re.fullmatch(USER_ID, user_id):
        raise CiteproofError(Code.INVALID_INPUT, "user: must be up to 200 letters, digits and `.@+'_-`")
    adding = insert(users).values(tenant_id=actor.tenant_id, id=user_id, role=role or Role.ADMIN)
    if role:
        adding = adding.on_conflict_do_update(
            constraint=users.primary_key, set_={"role": role}, where=users.c.role != role
        )
    else:
        adding = adding.on_conflict_do_nothing()
    if changed := await connection.scalar(adding.returning(users.c.role)):
        await audit_log.record(connection, actor, Action.ROLE_SET, user_id, changed)


async def add_key(
    connection: AsyncConnection,
    actor: Principal,
    user_id: str,
    key: str,
    expires_at: datetime | None = None,
    origin: KeyOrigin = KeyOrigin.OPERATOR,
    subject: str | None = None,
) -> Key:
    """Store a key of an existing user, unless it is already stored."""
    sha256 = hash_token(key)
    row = {"id": sha256[:12], "sha256": sha256, "tenant_id": actor.tenant_id, "user_id": user_id}
    adding = insert(api_keys).values(**row, expires_at=expires_at, origin=origin, subject=subject)
    if key_id := await connection.scalar(adding.on_conflict_do_nothing().returning(api_keys.c.id)):
        await audit_log.record(connection, actor, Action.KEY_CREATED, key_id, f"for {user_id}, by {origin}")
    return Key(**(await connection.execute(_KEYS.where(api_keys.c.sha256 == sha256))).one()._asdict())


async def list_keys(database: Database, tenant_id: str, user_id: str | None = None) -> list[Key]:
    """Return a tenant's keys, or one user's, oldest first."""
    query = _KEYS.where(api_keys.c.tenant_id == tenant_id)
    rows = await database.rows(query.where(api_keys.c.user_id == user_id) if user_id else query)
    return [Key(**row._asdict()) for row in rows]


async def revoke_keys(connection: AsyncConnection, actor: Principal, *which: ColumnElement[bool]) -> int:
    """Revoke those of the tenant's keys that match, which ends their browser sessions. Return how many."""
    revoking = update(api_keys).where(api_keys.c.tenant_id == actor.tenant_id, api_keys.c.revoked_at.is_(None), *which)
    revoked = await connection.execute(revoking.values(revoked_at=func.now()).returning(*api_keys.c["id", "user_id"]))
    for key in (keys := revoked.all()):
        await audit_log.record(connection, actor, Action.KEY_REVOKED, key.id, f"of {key.user_id}")
    return len(keys)
