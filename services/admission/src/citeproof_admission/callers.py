"""Track who waits for a shared run, so that one caller's leaving does not cancel it for the others."""

from sqlalchemy import exists, func, literal, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.tables import run_callers
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import usage
from citeproof_runtime.principal import Principal
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages import termination
from citeproof_runtime.tables import runs


async def join(connection: AsyncConnection, run_id: str, user_id: str | None) -> None:
    """Count one more request for a run in flight. The caller must hold the tenant's lock."""
    await _record_first_caller(connection, run_id)
    joining = insert(run_callers).values(run_id=run_id, user_id=user_id or "", requests=1)
    one_more = {"requests": run_callers.c.requests + 1}
    await connection.execute(joining.on_conflict_do_update(constraint=run_callers.primary_key, set_=one_more))


async def cancel(
    resources: Resources, caller: Principal, run_id: str, *, one_request: bool = False, force: bool = False
) -> None:
    """Withdraw the caller's requests for a run, or just one of them, and cancel it if no other is left.

    An admin cancels it for everyone with `force`, or if they never asked for it. Raise if the run goes on.
    """
    this = (runs.c.id == run_id, runs.c.tenant_id == caller.tenant_id)
    async with resources.database.transaction() as connection:
        await usage.lock_tenant(connection, caller.tenant_id)
        if not (await connection.execute(select(runs.c.id).where(*this, runs.c.finished_at.is_(None)))).first():
            return
        if force and not caller.is_admin:
            raise CiteproofError(Code.FORBIDDEN, "only an admin may cancel a run for everyone")
        others = 0 if force else await _withdraw(connection, caller, run_id, one_request=one_request)
        if not others:
            # From here on nobody can join it.
            await connection.execute(update(runs).where(*this).values(derived_key=None))
    if others:
        raise CiteproofError(Code.NOT_CANCELLABLE, "you have left the run, but it goes on, as others wait for it")
    await termination.cancel(resources.outbox, *this)


async def _withdraw(connection: AsyncConnection, caller: Principal, run_id: str, *, one_request: bool) -> int:
    """Return how many requests still wait for the run."""
    await _record_first_caller(connection, run_id)
    own = update(run_callers).where(run_callers.c.run_id == run_id, run_callers.c.user_id == (caller.user_id or ""))
    left = func.greatest(run_callers.c.requests - 1, 0) if one_request else 0
    if not (await connection.execute(own.values(requests=left))).rowcount:
        caller.require_owner(None, "cancel this run")
        return 0
    waiting = select(func.sum(run_callers.c.requests)).where(run_callers.c.run_id == run_id)
    return int(await connection.scalar(waiting) or 0)


async def _record_first_caller(connection: AsyncConnection, run_id: str) -> None:
    """Add the row of the user who started the run. Most runs are never shared, so admission writes none."""
    first = select(runs.c.id, func.coalesce(runs.c.user_id, ""), literal(1)).where(
        runs.c.id == run_id, ~exists().where(run_callers.c.run_id == run_id)
    )
    await connection.execute(insert(run_callers).from_select(list(run_callers.c), first))
