"""Delete runs with their reports and their own uploads, on request or when the tenant's retention period ends."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Boolean, ColumnElement, Row, Text, cast, delete, exists, insert, literal_column, select
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission import callers, plans
from citeproof_admission.tables import proposals, upload_pieces, uploads
from citeproof_contracts.access import Action
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import UploadsDeleted
from citeproof_runtime import audit_log, usage
from citeproof_runtime.principal import Principal
from citeproof_runtime.resources import Resources
from citeproof_runtime.tables import deleted_runs, runs
from citeproof_views.admission import scheduled_ids
from citeproof_views.gather import readings

_RUNS_AT_ONCE = 200
_IDS_IN_AN_EVENT = 1_000
# Usage is counted by the month, so an older run counts for nothing.
_USAGE_PERIOD = timedelta(days=32)
_KEPT = deleted_runs.c.keys()
# These are spelt as in the indexes on runs, which a bound parameter would not match.
_UPLOADS = literal_column("(input -> 'uploads')", JSONB)
_DRAFT = literal_column("(input -> 'file' ->> 'document_id')", Text)
_HAS_FILE = literal_column("(input ? 'file')", Boolean)


async def delete_run(resources: Resources, caller: Principal, run_id: str) -> None:
    """Delete one run. If it is in flight it is cancelled first, which fails if others wait for it."""
    own = select(runs.c.user_id).where(runs.c.id == run_id, runs.c.tenant_id == caller.tenant_id)
    if not (run := await resources.database.row(own)):
        raise CiteproofError(Code.NOT_FOUND, "there is no such run")
    caller.require_owner(run.user_id, "delete this run")
    await callers.cancel(resources, caller, run_id)
    await _delete(resources, caller, runs.c.id == run_id)


async def delete_expired(resources: Resources) -> None:
    """Delete the runs that ended before their tenant's retention period, except those that a schedule names."""
    now = resources.clock()
    for tenant_id, days in await plans.retention_periods(resources.database):
        cutoff = now - timedelta(days=days)
        scheduled = select(scheduled_ids.c.id).where(scheduled_ids.c.tenant_id == tenant_id)
        old = select(runs.c.id).where(
            runs.c.tenant_id == tenant_id,
            runs.c.created_at < cutoff,
            runs.c.finished_at < cutoff,
            runs.c.id.not_in(scheduled),
        )
        while ids := [run_id for (run_id,) in await resources.database.rows(old.limit(_RUNS_AT_ONCE))]:
            await _delete(resources, Principal(tenant_id), runs.c.id.in_(ids), "retention")
    unneeded = (deleted_runs.c.own_key.is_(None), deleted_runs.c.created_at < now - _USAGE_PERIOD)
    await resources.database.rows(delete(deleted_runs).where(*unneeded))


async def _delete(resources: Resources, actor: Principal, which: ColumnElement[bool], reason: str = "") -> None:
    """Delete finished runs. Their reports, stage results and paid calls go by cascade."""
    tenant_id = actor.tenant_id
    deleting = delete(runs).where(runs.c.tenant_id == tenant_id, runs.c.finished_at.is_not(None), which)
    returning = deleting.returning(*runs.c[*_KEPT], _UPLOADS.label("uploads"), _DRAFT.label("draft"))
    async with resources.outbox.transaction() as transaction:
        connection = transaction.connection
        # Admission holds this lock from finding an upload until it has stored the run that names it.
        await usage.lock_tenant(connection, tenant_id)
        if not (gone := (await connection.execute(returning)).all()):
            return
        await connection.execute(insert(deleted_runs), [{name: getattr(run, name) for name in _KEPT} for run in gone])
        of_these = (proposals.c.tenant_id == tenant_id, proposals.c.run_id.in_([run.id for run in gone]))
        await connection.execute(delete(proposals).where(*of_these))
        upload_ids = await _delete_uploads(connection, tenant_id, gone)
        for start in range(0, len(upload_ids), _IDS_IN_AN_EVENT):
            transaction.emit(tenant_id, UploadsDeleted(upload_ids=upload_ids[start : start + _IDS_IN_AN_EVENT]))
        for run in gone:
            await audit_log.record(connection, actor, Action.RUN_DELETED, run.id, reason)


async def _delete_uploads(
    connection: AsyncConnection, tenant_id: str, gone: Sequence[Row[*tuple[Any, ...]]]
) -> tuple[str, ...]:
    """Delete the uploads that these runs brought, unless another run or a schedule names them. Return their ids."""
    ids = {upload_id for run in gone for upload_id in run.uploads or ()}
    for run in gone:
        if run.draft and not await connection.scalar(
            select(exists(select(runs.c.id).where(_HAS_FILE, run.draft == _DRAFT)))
        ):
            # A draft's file is named by its document. A later upload of it may be for a run that is about to start.
            read_as_draft = select(uploads.c.id).where(
                readings.c.document_ids.op("@>")(cast([run.draft], ARRAY(Text))),
                readings.c.upload_id == uploads.c.id,
                uploads.c.created_at <= run.created_at,
            )
            ids.update(await connection.scalars(read_as_draft))
    unneeded = delete(uploads).where(
        uploads.c.tenant_id == tenant_id,
        uploads.c.id == cast(sorted(ids), ARRAY(Text)).any_(),
        uploads.c.collection.is_(None),
        uploads.c.id.not_in(select(scheduled_ids.c.id).where(scheduled_ids.c.tenant_id == tenant_id)),
        ~exists(select(runs.c.id).where(_UPLOADS.has_key(uploads.c.id))),
    )
    deleted = tuple(await connection.scalars(unneeded.returning(uploads.c.id)))
    await connection.execute(
        delete(upload_pieces).where(upload_pieces.c.upload_id == cast(deleted, ARRAY(Text)).any_())
    )
    return deleted
