"""Keeps an upload that was under way from making a removed or renamed collection again."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Row, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_gather.tables import collections, former_names


class FormerName(NamedTuple):
    """When a name last left a collection, and that collection's name now, unless it was removed."""

    ended_at: datetime
    new_name: str | None


async def record(connection: AsyncConnection, tenant_id: str, name: str, collection_id: str) -> None:
    """Record that a collection has lost its name. The caller must hold the tenant's lock exclusively."""
    ended = {"collection_id": collection_id, "ended_at": func.clock_timestamp()}
    row = insert(former_names).values(tenant_id=tenant_id, name=name, **ended)
    await connection.execute(row.on_conflict_do_update(constraint=former_names.primary_key, set_=ended))


async def find(connection: AsyncConnection, tenant_id: str, name: str) -> FormerName | None:
    query = (
        select(former_names.c.ended_at, collections.c.name)
        .outerjoin_from(former_names, collections, collections.c.id == former_names.c.collection_id)
        .where(former_names.c.tenant_id == tenant_id, former_names.c.name == name)
    )
    row = (await connection.execute(query)).first()
    return FormerName(*row) if row else None


def destination(upload: Row[Any], former: FormerName | None) -> str | None:
    """Return the name of the collection that an upload joins, or None if the one that it was meant for is gone.

    It follows a renamed collection only if it had been accepted by then, and so was checked against that one's access.
    """
    if not former or upload.begun_at > former.ended_at:
        return str(upload.collection)
    return former.new_name if upload.created_at < former.ended_at else None
