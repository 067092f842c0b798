"""A tenant's runs, as one transaction sees them while it holds the tenant's lock."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Self

from pydantic_core import to_json
from sqlalchemy import any_, bindparam, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import Admitted, Status
from citeproof_contracts.usage import Usage
from citeproof_runtime import usage
from citeproof_runtime.plans import Limits
from citeproof_runtime.run_rows import STATE
from citeproof_runtime.tables.runs import runs

Row = dict[str, Any]
_WITH_KEYS = {
    column: select(*STATE, runs.c.request_sha256, runs.c[column].label("key")).where(
        runs.c[column] == any_(bindparam("keys"))
    )
    for column in ("own_key", "derived_key")
}


class Books:
    """Requests that arrive together share the lock, the reads and one insert. Each still counts those before it."""

    def __init__(self, connection: AsyncConnection, used: Usage) -> None:
        self.used = used
        self._connection = connection
        self._by_key: dict[str, Row | None] = {}
        self._new: list[Row] = []

    @classmethod
    async def opened(cls, connection: AsyncConnection, tenant_id: str, limits: Limits, now: datetime) -> Self:
        await usage.lock_tenant(connection, tenant_id)
        return cls(
            connection, await usage.usage_of(connection, tenant_id, now, count_runs=limits.monthly_runs is not None)
        )

    async def look_up(self, column: str, keys: Iterable[str]) -> None:
        if unknown := [key for key in keys if key not in self._by_key]:
            found = await self._connection.execute(_WITH_KEYS[column], {"keys": unknown})
            self._by_key |= dict.fromkeys(unknown) | {row.key: row._asdict() for row in found}

    async def earlier(self, column: str, key: str, request_sha256: str | None = None) -> Admitted | None:
        await self.look_up(column, [key])
        if (row := self._by_key[key]) is None:
            return None
        if row["request_sha256"] != request_sha256:
            raise CiteproofError(Code.IDEMPOTENCY_CONFLICT, "this key was already used for another request")
        return Admitted.model_validate({**row, "duplicate": True})

    def add(self, row: Row) -> Admitted:
        """It is in flight from now on, and its estimate is reserved."""
        self._new.append(row)
        self._by_key[row["own_key"] or row["derived_key"]] = state = {
            **row,
            "run_id": row["id"],
            "status": Status.QUEUED,
        }
        self.used = self.used.replace(
            runs=self.used.runs + 1,
            runs_in_flight=self.used.runs_in_flight + 1,
            reserved_usd=self.used.reserved_usd + row["estimate_usd"],
        )
        return Admitted.model_validate(state)

    async def write(self) -> None:
        if self._new:
            await _insert(self._connection, self._new)


async def _insert(connection: AsyncConnection, rows: Sequence[Row]) -> None:
    columns = ", ".join(rows[0])
    adding = (
        f"INSERT INTO runs ({columns}) SELECT {columns} FROM json_populate_recordset(NULL::runs, CAST(:rows AS json))"
    )
    await connection.execute(text(adding), {"rows": to_json(rows).decode()})
