"""Messages that no handler could take."""

from nats.aio.msg import Msg
from sqlalchemy import insert

from citeproof_runtime.database import Database
from citeproof_runtime.failures import redacted
from citeproof_runtime.ids import new_id
from citeproof_runtime.tables.runs import dead_letters


async def bury(database: Database, message: Msg, error: Exception) -> None:
    reason = redacted(f"{type(error).__name__}: {error}")
    await database.rows(
        insert(dead_letters).values(id=new_id(), subject=message.subject, body=message.data, reason=reason)
    )
