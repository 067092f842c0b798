"""The deployment's keys for signing bundles. One is current; the first is made when it is first needed."""

import secrets

from fastapi import APIRouter
from sqlalchemy import func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.access import Action
from citeproof_contracts.bundle import SigningKey, SigningKeys, key_id_of
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_judgement import signatures
from citeproof_publish.tables import signing_keys
from citeproof_runtime import audit_log
from citeproof_runtime.database import Database

_IS_CURRENT = signing_keys.c.retired_at.is_(None)
_CURRENT = select(signing_keys.c.private_key).where(_IS_CURRENT)
_LOCK = select(func.pg_advisory_xact_lock(func.hashtext("signing keys")))
# A retired key signs nothing more, so only its public half is kept.
_RETIRE = update(signing_keys).values(retired_at=func.coalesce(signing_keys.c.retired_at, func.now()), private_key=None)


async def current_private_key(database: Database) -> bytes:
    if row := await database.row(_CURRENT):
        return bytes(row.private_key)
    async with database.transaction() as connection:
        await connection.execute(_LOCK)
        return await connection.scalar(_CURRENT) or await _create(connection)


async def published(database: Database) -> SigningKeys:
    """Return the public keys that are not revoked, the current one first."""
    await current_private_key(database)
    trusted = select(*signing_keys.c[*SigningKey.model_fields]).where(signing_keys.c.revoked_at.is_(None))
    rows = await database.rows(trusted.order_by(signing_keys.c.retired_at.desc()))
    return SigningKeys(keys=tuple(SigningKey(**row._asdict()) for row in rows))


async def rotate(database: Database) -> str:
    """Retire the current key, which stays published, and return the id of a new one."""
    async with database.transaction() as connection:
        await connection.execute(_LOCK)
        await connection.execute(_RETIRE.where(_IS_CURRENT))
        return key_id_of(signatures.public_key_of(await _create(connection)))


async def revoke(database: Database, key_id: str) -> None:
    """Stop publishing a key. If it is the current one, the next bundle gets a new key."""
    revoking = _RETIRE.where(signing_keys.c.key_id == key_id, signing_keys.c.revoked_at.is_(None))
    async with database.transaction() as connection:
        await connection.execute(_LOCK)
        if not (await connection.execute(revoking.values(revoked_at=func.now()))).rowcount:
            raise CiteproofError(Code.NOT_FOUND, f"no published signing key has the id `{key_id}`")
        await audit_log.record(connection, None, Action.SIGNING_KEY_REVOKED, key_id)


async def _create(connection: AsyncConnection) -> bytes:
    private_key = secrets.token_bytes(signatures.KEY_BYTES)
    key_id = key_id_of(public_key := signatures.public_key_of(private_key))
    await connection.execute(insert(signing_keys).values(key_id=key_id, public_key=public_key, private_key=private_key))
    await audit_log.record(connection, None, Action.SIGNING_KEY_CREATED, key_id)
    return private_key


def routes(database: Database) -> APIRouter:
    router = APIRouter(prefix="/v1/signing-keys", tags=["reports"])

    @router.get("")
    async def list_signing_keys() -> SigningKeys:
        """The public keys of this deployment's bundles, for `citeproof audit --key`. It needs no API key."""
        return await published(database)

    return router
