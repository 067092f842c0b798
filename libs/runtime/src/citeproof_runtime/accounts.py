"""Finds the caller that an API key or a browser session stands for."""

import hashlib
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, bindparam, select

from citeproof_runtime.database import Database
from citeproof_runtime.tables import api_keys
from citeproof_views.admission import tenant_limits
from citeproof_views.publish import sessions

_PRINCIPALS = (
    select(api_keys.c.tenant_id, api_keys.c.user_id, api_keys.c.id, tenant_limits.c.requests_per_minute)
    .join_from(api_keys, tenant_limits, api_keys.c.tenant_id == tenant_limits.c.tenant_id)
    .where(api_keys.c.revoked_at.is_(None))
)
_PRINCIPAL_BY_KEY = _PRINCIPALS.where(api_keys.c.sha256 == bindparam("sha256"))
_PRINCIPAL_BY_SESSION = _PRINCIPALS.where(api_keys.c.id == sessions.c.key_id, sessions.c.sha256 == bindparam("sha256"))


@dataclass(frozen=True)
class Principal:
    """The authenticated caller."""

    tenant_id: str
    user_id: str | None = None
    key_id: str | None = None
    requests_per_minute: int | None = None


def hash_token(key: str) -> str:
    """Hash an API key or session token. Either is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()


async def principal_for_key(database: Database, key: str) -> Principal | None:
    """Return the key's owner, or None if the key is unknown or revoked."""
    return _principal(await database.row(_PRINCIPAL_BY_KEY, {"sha256": hash_token(key)}))


async def principal_for_session(database: Database, token: str) -> Principal | None:
    """Return the owner of the key that a browser signed in with, or None if its session has ended."""
    return _principal(await database.row(_PRINCIPAL_BY_SESSION, {"sha256": hash_token(token)}))


def csrf_token(token: str) -> str:
    """Derive a session's CSRF token. Only a page that was served to this session can know it."""
    return hashlib.sha256(f"csrf {token}".encode()).hexdigest()


def _principal(row: Row[Any] | None) -> Principal | None:
    return Principal(row.tenant_id, row.user_id, row.id, row.requests_per_minute) if row else None
