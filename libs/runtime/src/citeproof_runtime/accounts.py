"""Finds the caller that an API key or a browser session stands for."""

import hashlib
from typing import Any

from sqlalchemy import ColumnElement, Row, Text, any_, bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.access import Action, KeyOrigin, Role
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import audit_log
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal as Principal
from citeproof_runtime.tables import api_keys, users
from citeproof_views.admission import tenant_limits
from citeproof_views.gather import collection_access
from citeproof_views.publish import sessions


def _limited_to_others(tenant_id: ColumnElement[str], user_id: ColumnElement[str]) -> ColumnElement[Any]:
    others = collection_access.c.tenant_id == tenant_id, (user_id == any_(collection_access.c.users)).is_not(True)
    return func.array(select(collection_access.c.collection_id).where(*others).scalar_subquery()).label("limited")


_TENANT_ID, _USER_ID = bindparam("tenant_id", type_=Text), bindparam("user_id", type_=Text)
_RIGHTS = select(
    select(users.c.role).filter_by(tenant_id=_TENANT_ID, id=_USER_ID).label("role"),
    _limited_to_others(_TENANT_ID, _USER_ID),
)
KEY_IS_ACTIVE = api_keys.c.revoked_at.is_(None) & func.coalesce(api_keys.c.expires_at > func.now(), True)
_PRINCIPALS = (
    select(api_keys, users.c.role, tenant_limits.c.requests_per_minute, KEY_IS_ACTIVE.label("active"))
    .add_columns(_limited_to_others(api_keys.c.tenant_id, api_keys.c.user_id))
    .join_from(api_keys, users)
    .join(tenant_limits, api_keys.c.tenant_id == tenant_limits.c.tenant_id)
)
_PRINCIPAL_BY_KEY = _PRINCIPALS.where(api_keys.c.sha256 == bindparam("sha256"))
_PRINCIPAL_BY_KEY_ID = _PRINCIPALS.where(KEY_IS_ACTIVE, api_keys.c.id == bindparam("id"))
_PRINCIPAL_BY_SESSION = _PRINCIPALS.where(
    KEY_IS_ACTIVE, api_keys.c.id == sessions.c.key_id, sessions.c.sha256 == bindparam("sha256")
)


def hash_token(key: str) -> str:
    """Hash an API key or session token. Either is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()


async def principal_for_key(database: Database, key: str) -> Principal:
    """Return the key's owner. If the key is unknown, revoked or expired, record that in the audit log and raise."""
    row = await database.row(_PRINCIPAL_BY_KEY, {"sha256": hash_token(key)})
    if row and row.active:
        return _principal(row)
    if row:
        await audit_log.record(
            database, _principal(row), Action.KEY_REFUSED, row.id, "revoked" if row.revoked_at else "expired"
        )
    else:
        await audit_log.record(database, None, Action.KEY_REFUSED, "", "unknown")
    fault = "has expired" if row and not row.revoked_at else "is unknown or revoked"
    raise CiteproofError(Code.UNAUTHENTICATED, f"this API key {fault}")


async def principal_for_key_id(database: Database, key_id: str) -> Principal | None:
    """Return the owner of the key with this id, or None if it no longer works."""
    row = await database.row(_PRINCIPAL_BY_KEY_ID, {"id": key_id})
    return _principal(row) if row else None


async def principal_for_session(database: Database, token: str) -> Principal | None:
    """Return the owner of the key that a browser signed in with, or None if its session has ended."""
    row = await database.row(_PRINCIPAL_BY_SESSION, {"sha256": hash_token(token)})
    return _principal(row) if row else None


async def principal_for_user(connection: AsyncConnection, tenant_id: str, user_id: str | None) -> Principal:
    """Return a user with the rights that they have now, for work that is done for them later, as by a schedule.

    With no user, as for a request by event, the rights are those of a member whom no private collection names.
    """
    row = (await connection.execute(_RIGHTS, {"tenant_id": tenant_id, "user_id": user_id})).one()
    return Principal(tenant_id, user_id, Role(row.role or Role.MEMBER), hidden=_hidden(row))


def csrf_token(token: str) -> str:
    """Derive a session's CSRF token. Only a page that was served to this session can know it."""
    return hashlib.sha256(f"csrf {token}".encode()).hexdigest()


def _principal(row: Row[Any]) -> Principal:
    return Principal(
        row.tenant_id, row.user_id, Role(row.role), row.id, KeyOrigin(row.origin), row.requests_per_minute, _hidden(row)
    )


def _hidden(row: Row[*tuple[Any, ...]]) -> frozenset[str]:
    return frozenset(() if row.role == Role.ADMIN else row.limited)
