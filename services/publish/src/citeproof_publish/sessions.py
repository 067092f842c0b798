"""Browser sessions. A session stands for an API key, and ends when that key does. Only hashes are stored."""

import secrets
from datetime import timedelta

from pydantic import Field
from sqlalchemy import Insert, delete, func, insert

from citeproof_contracts.access import Action, KeyOrigin
from citeproof_publish.tables import sessions
from citeproof_runtime import accounts, audit_log
from citeproof_runtime.accounts import hash_token
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal
from citeproof_runtime.settings import EnvironmentSettings

LINK_LIFE = timedelta(minutes=15)
_MAX_HOURS = 366 * 24


class SessionSettings(EnvironmentSettings):
    session_hours: float = Field(
        default=336, gt=0, le=_MAX_HOURS, description="How long a browser stays signed in with a key or a link."
    )
    oidc_session_hours: float = Field(
        default=12,
        gt=0,
        le=_MAX_HOURS,
        description="How long it stays signed in by single sign-on. The user's groups are read at each sign-in.",
    )

    def life_for(self, user: Principal) -> timedelta:
        single_sign_on = user.key_origin is KeyOrigin.SINGLE_SIGN_ON
        return timedelta(hours=self.oidc_session_hours if single_sign_on else self.session_hours)


async def start(database: Database, user: Principal, life: timedelta) -> str:
    """Create a session, and return its token."""
    token = secrets.token_urlsafe(32)
    how = "single sign-on" if user.key_origin is KeyOrigin.SINGLE_SIGN_ON else "API key"
    async with database.transaction() as connection:
        await connection.execute(_adding(token, user, life, link=False))
        await audit_log.record(connection, user, Action.SIGNED_IN, user.key_id or "", how)
    return token


async def create_link(database: Database, user: Principal) -> str:
    """Return a token that can be exchanged for a session, once."""
    token = secrets.token_urlsafe(32)
    await database.rows(_adding(token, user, LINK_LIFE, link=True))
    return token


def _adding(token: str, user: Principal, life: timedelta, *, link: bool) -> Insert:
    return insert(sessions).values(
        sha256=hash_token(token), key_id=user.key_id, link=link, expires_at=func.now() + life
    )


async def redeem(database: Database, link_token: str) -> Principal | None:
    """Use up a link, and return its user. Return None if the link is unknown, expired or used, or its key has ended."""
    unused = (sessions.c.sha256 == hash_token(link_token), sessions.c.link, sessions.c.expires_at > func.now())
    used = await database.row(delete(sessions).where(*unused).returning(sessions.c.key_id))
    return await accounts.principal_for_key_id(database, used.key_id) if used else None


async def end(database: Database, token: str, *, all_of_key: bool = False) -> None:
    """End a session and, with `all_of_key`, the others that were started with its key."""
    if user := await accounts.principal_for_session(database, token):
        ended = sessions.c.key_id == user.key_id if all_of_key else sessions.c.sha256 == hash_token(token)
        async with database.transaction() as connection:
            await connection.execute(delete(sessions).where(ended))
            await audit_log.record(connection, user, Action.SIGNED_OUT, user.key_id or "")


async def delete_expired(database: Database) -> None:
    await database.rows(delete(sessions).where(sessions.c.expires_at < func.now()))
