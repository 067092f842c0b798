"""Browser sessions. A session stands for an API key, and ends when that key is revoked. Only hashes are stored."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, func, insert

from citeproof_publish.tables import sessions
from citeproof_runtime.accounts import hash_token
from citeproof_runtime.database import Database

SESSION_LIFE = timedelta(days=14)
LINK_LIFE = timedelta(minutes=15)


async def start(database: Database, key_id: str | None, *, link: bool = False) -> str:
    """Create a session, or with `link` a one-time sign-in link, and return its token."""
    token = secrets.token_urlsafe(32)
    expires_at = func.now() + (LINK_LIFE if link else SESSION_LIFE)
    await database.rows(
        insert(sessions).values(sha256=hash_token(token), key_id=key_id, link=link, expires_at=expires_at)
    )
    return token


async def redeem(database: Database, link_token: str) -> str | None:
    """Exchange a link's token for a new session's. Return None if the link is unknown, expired or used."""
    unused = (sessions.c.sha256 == hash_token(link_token), sessions.c.link, sessions.c.expires_at > func.now())
    used = await database.row(delete(sessions).where(*unused).returning(sessions.c.key_id))
    return await start(database, used.key_id) if used else None


async def end(database: Database, token: str) -> None:
    await database.rows(delete(sessions).where(sessions.c.sha256 == hash_token(token)))


async def delete_expired(database: Database) -> None:
    await database.rows(delete(sessions).where(sessions.c.expires_at < func.now()))
