"""The kill switch."""

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.tables import switches
from citeproof_runtime.database import Database

_RESEARCH = "research"
_ENABLED = select(switches.c.enabled).where(switches.c.name == _RESEARCH)


async def research_enabled(connection: AsyncConnection) -> bool:
    return await connection.scalar(_ENABLED) is not False


async def set_research(database: Database, *, enabled: bool) -> None:
    setting = insert(switches).values(name=_RESEARCH, enabled=enabled)
    await database.rows(setting.on_conflict_do_update(index_elements=["name"], set_={"enabled": enabled}))
