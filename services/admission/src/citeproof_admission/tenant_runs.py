"""A tenant's runs and usage, within a transaction that holds the tenant's lock."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Self

from pydantic_core import to_json
from sqlalchemy import any_, bindparam, exists, select, text, update
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.plans import Limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import IN_FLIGHT, Admitted, Status
from citeproof_contracts.usage import Usage
from citeproof_runtime import usage
from citeproof_runtime.run_queries import STATE_COLUMNS
from citeproof_runtime.tables import deleted_runs, runs, stage_versions, steps

RunRow = dict[str, Any]
_SELECT_BY_KEY = {
    column: select(*STATE_COLUMNS, runs.c.request_sha256, runs.c[column].label("key")).where(
        runs.c[column] == any_(bindparam("keys"))
    )
    for column in ("own_key", "derived_key")
}
_DELETED_KEYS = select(deleted_runs.c.own_key).where(deleted_runs.c.own_key == any_(bindparam("keys")))
_MADE_BY_OTHER_VERSIONS = select(
    exists().where(
        steps.c.run_id == bindparam("run_id"),
        steps.c.stage == stage_versions.c.stage,
        steps.c.versions.is_distinct_from(stage_versions.c.versions),
    )
)


class TenantRuns:
    """Requests in one batch share the lock, the reads and one insert.

    Each is checked against usage that includes the requests before it.
    """

    def __init__(self, connection: AsyncConnection, used: Usage) -> None:
        self.used = used
        self._connection = connection
        self._by_key: dict[str, RunRow | None] = {}
        self._deleted_keys: set[str] = set()
        self._new: list[RunRow] = []

    @classmethod
    async def lock(cls, connection: AsyncConnection, tenant_id: str, limits: Limits, now: datetime) -> Self:
        """Take the tenant's lock and read its usage."""
        await usage.lock_tenant(connection, tenant_id)
        has_quota = limits.monthly_runs is not None
        used = await usage.usage_of(connection, tenant_id, now, count_runs=has_quota, save_subtotal=True)
        return cls(connection, used)

    async def load_keys(self, column: str, keys: Iterable[str]) -> None:
        """Load the runs with these idempotency keys in one query, and cache them."""
        if unknown := [key for key in keys if key not in self._by_key]:
            found = await self._connection.execute(_SELECT_BY_KEY[column], {"keys": unknown})
            self._by_key |= dict.fromkeys(unknown) | {row.key: row._asdict() for row in found}
            if column == "own_key":
                self._deleted_keys.update(await self._connection.scalars(_DELETED_KEYS, {"keys": unknown}))

    async def find_duplicate(self, column: str, key: str, request_sha256: str | None = None) -> Admitted | None:
        """Return the run with this key, if any. Raise if the key was used for a different request."""
        await self.load_keys(column, [key])
        if key in self._deleted_keys:
            raise CiteproofError(Code.IDEMPOTENCY_CONFLICT, "this key was used for a run that has been deleted")
        if (row := self._by_key[key]) is None:
            return None
        if row["request_sha256"] != request_sha256:
            raise CiteproofError(Code.IDEMPOTENCY_CONFLICT, "this key was already used for another request")
        return Admitted.model_validate({**row, "duplicate": True})

    async def find_reusable(self, key: str, *, reads_pages: bool) -> Admitted | None:
        """Return the run with this derived key if a new one would give the same report. Otherwise free the key.

        A finished run is out of date if it read pages, or if a service's rules or models have changed since.
        """
        earlier = await self.find_duplicate("derived_key", key)
        if not earlier or earlier.status in IN_FLIGHT:
            return earlier
        if not reads_pages and not await self._connection.scalar(_MADE_BY_OTHER_VERSIONS, {"run_id": earlier.run_id}):
            return earlier
        await self._connection.execute(update(runs).where(runs.c.id == earlier.run_id).values(derived_key=None))
        self._by_key[key] = None
        return None

    def add(self, row: RunRow) -> Admitted:
        """Buffer a new run. From now on it counts as in flight, and its estimate is reserved."""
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

    @property
    def reading_collections(self) -> list[str]:
        """The ids of the new runs that read a collection, themselves or through earlier runs."""
        return [row["id"] for row in self._new if row["collection_id"] or row["inherited_collections"]]

    async def write(self) -> None:
        """Insert the buffered runs."""
        if self._new:
            await _insert(self._connection, self._new)


async def _insert(connection: AsyncConnection, rows: Sequence[RunRow]) -> None:
    columns = ", ".join(rows[0])
    statement = f"""
        INSERT INTO runtime.runs ({columns})
        SELECT {columns} FROM json_populate_recordset(NULL::runtime.runs, CAST(:rows AS json))
    """
    await connection.execute(text(statement), {"rows": to_json(rows).decode()})
