"""Queries for a tenant's runs."""

from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, select, tuple_

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import RunPage, RunState
from citeproof_runtime.access import visible_runs
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import runs

STATE_COLUMNS = (runs.c.id.label("run_id"), *(runs.c[name] for name in RunState.model_fields if name != "run_id"))
_ONE = select(*STATE_COLUMNS).where(runs.c.id == bindparam("id"), runs.c.tenant_id == bindparam("tenant_id"))


def state_from(row: Row[Any]) -> RunState:
    return RunState.model_validate(row._asdict())


async def get_run_state(database: Database, tenant_id: str, run_id: str) -> RunState:
    if row := await database.row(_ONE, {"id": run_id, "tenant_id": tenant_id}):
        return state_from(row)
    raise CiteproofError(Code.NOT_FOUND, "there is no such run")


async def list_run_states(
    database: Database,
    caller: Principal,
    limit: int,
    after: str | None = None,
    *conditions: ColumnElement[bool],
    **equal: str | None,
) -> RunPage:
    """Return a page of visible runs, newest first. `after` is the previous page's last; `equal` filters by column."""
    query = select(*STATE_COLUMNS).where(runs.c.tenant_id == caller.tenant_id, visible_runs(caller), *conditions)
    query = query.where(*(runs.c[column] == value for column, value in equal.items() if value))
    if after:
        last = await get_run_state(database, caller.tenant_id, after)
        query = query.where(tuple_(runs.c.created_at, runs.c.id) < (last.created_at, last.run_id))
    rows = await database.rows(query.order_by(runs.c.created_at.desc(), runs.c.id.desc()).limit(limit + 1))
    states = tuple(map(state_from, rows[:limit]))
    return RunPage(runs=states, next=states[-1].run_id if len(rows) > limit else None)
