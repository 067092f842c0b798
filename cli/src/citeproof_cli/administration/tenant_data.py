"""Export and erasure of all of a tenant's data."""

import hashlib
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from sqlalchemy import ColumnElement, Select, Table, Text, cast, delete, func, literal_column, select, text, tuple_

from citeproof_admission import accounts
from citeproof_contracts.access import Action
from citeproof_contracts.events import TenantErased, stored_subject
from citeproof_runtime import audit_log, usage
from citeproof_runtime.database import Database
from citeproof_runtime.messaging import outbox
from citeproof_runtime.principal import Principal
from citeproof_runtime.schema import installed_schemas
from citeproof_runtime.tables import outbox as outbox_table
from citeproof_runtime.tables import tenants

_ROWS_AT_ONCE = 200


async def export(database: Database, tenant_id: str, target: IO[bytes]) -> None:
    """Write a zip with one JSON Lines file for each table, from one snapshot. Columns marked secret are left out."""
    await accounts.find_tenant(database, tenant_id)
    await audit_log.record(database, Principal(tenant_id), Action.TENANT_EXPORTED, tenant_id)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        async with database.transaction() as connection:
            await connection.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"))
            for name, rows in _tables_of(tenant_id):
                as_json = select(cast(func.row_to_json(literal_column("own")), Text)).select_from(rows.subquery("own"))
                with archive.open(f"{name}.jsonl", "w", force_zip64=True) as file:
                    async for (line,) in await connection.stream(as_json.execution_options(yield_per=_ROWS_AT_ONCE)):
                        file.write(f"{line}\n".encode())


async def erase(database: Database, tenant_id: str) -> None:
    """Delete the tenant and, by cascade, its rows. An event tells services to drop its data outside PostgreSQL."""
    await accounts.find_tenant(database, tenant_id)
    unsent = outbox_table.c.subject.startswith(stored_subject(tenant_id, ""), autoescape=True)
    async with database.transaction() as connection:
        await usage.lock_tenant(connection, tenant_id)
        await connection.execute(delete(tenants).where(tenants.c.id == tenant_id))
        await connection.execute(delete(outbox_table).where(unsent))
        # The name is erased too. Its hash still lets the operator show when this tenant went.
        await audit_log.record(connection, None, Action.TENANT_ERASED, hashlib.sha256(tenant_id.encode()).hexdigest())
        await outbox.store(connection, outbox.messages_for(tenant_id, TenantErased()))


def _tables_of(tenant_id: str) -> Iterator[tuple[str, Select[Any]]]:
    for table in (table for schema in installed_schemas() for table in schema.metadata.sorted_tables):
        if (owned := _owned(table, tenant_id)) is not None:
            yield table.name, select(*(column for column in table.c if not column.info.get("secret"))).where(owned)


def _owned(table: Table, tenant_id: str) -> ColumnElement[bool] | None:
    """Return the condition for a tenant's rows: they name the tenant, or reference a row that does."""
    if table is tenants or "tenant_id" in table.c:
        return table.c["id" if table is tenants else "tenant_id"] == tenant_id
    for link in table.foreign_key_constraints:
        if (parent := _owned(link.referred_table, tenant_id)) is not None:
            return tuple_(*link.columns).in_(select(*(key.column for key in link.elements)).where(parent))
    return None
