"""Dead letters: messages that could not be handled."""

from collections.abc import Sequence
from typing import Any

from nats.aio.msg import Msg
from sqlalchemy import Row, delete, insert, select

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.values import storable
from citeproof_runtime.database import Database
from citeproof_runtime.failures import redacted
from citeproof_runtime.ids import new_id
from citeproof_runtime.messaging import outbox
from citeproof_runtime.tables import dead_letters, tenants


async def store_dead_letter(database: Database, tenant_id: str, message: Msg, error: Exception) -> None:
    letter = {
        "id": new_id(),
        "tenant_id": select(tenants.c.id).where(tenants.c.id == tenant_id).scalar_subquery(),
        "subject": message.subject,
        "body": storable(message.data.decode(errors="replace")),
        "reason": redacted(f"{type(error).__name__}: {error}"),
    }
    await database.rows(insert(dead_letters).values(letter))


async def list_dead_letters(database: Database) -> Sequence[Row[Any]]:
    return await database.rows(select(dead_letters).order_by(dead_letters.c.id))


async def remove_dead_letters(database: Database, ids: Sequence[str], *, replay: bool) -> int:
    """Delete these dead letters, or with no ids all, and return how many. With `replay`, send them again."""
    taking = delete(dead_letters).where(*([dead_letters.c.id.in_(ids)] if ids else []))
    async with database.transaction() as connection:
        taken = (await connection.execute(taking.returning(*dead_letters.c["id", "subject", "body"]))).all()
        if unknown := set(ids) - {letter.id for letter in taken}:
            raise CiteproofError(Code.NOT_FOUND, f"there is no dead letter {min(unknown)}")
        if replay:
            await outbox.store(connection, [outbox.OutboxMessage._make(letter) for letter in taken])
    return len(taken)
