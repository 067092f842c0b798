"""Take the text of removed documents out of reports. Only the quotes stay."""

import asyncio
from collections.abc import Collection, Iterable
from typing import TypeVar

from sqlalchemy import ARRAY, Text, cast, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from citeproof_contracts.evidence import Context, Quote
from citeproof_contracts.report import ChangedSource, Removed, Report, SourceFate
from citeproof_publish.changed_sources import changed_sources
from citeproof_publish.tables import applied_removals, older_reports, reports
from citeproof_runtime.database import Database
from citeproof_runtime.tables import runs, steps, tenants
from citeproof_views.gather import documents, removals

AnyQuote = TypeVar("AnyQuote", bound=Quote)

_REMOVALS_AT_ONCE = 1_000
_LAST_APPLIED = func.coalesce(applied_removals.c.last_id, 0)
_NEWEST = select(func.max(removals.c.id)).where(removals.c.tenant_id == tenants.c.id).scalar_subquery()
_TENANTS_BEHIND = (
    select(tenants.c.id, _LAST_APPLIED.label("last_id"))
    .outerjoin_from(tenants, applied_removals)
    .where(_NEWEST > _LAST_APPLIED)
)
_ADDED_AGAIN = exists().where(documents.c.id == removals.c.document_id)


def without_context(report: Report, document_ids: Collection[str]) -> Report:
    """Return the report with nothing of these documents but its quotes.

    The text of the sentences that the guard deleted goes too, since any of them may repeat such a document.
    """
    if not document_ids:
        return report
    refs = {source.ref for source in report.sources if source.document_id in document_ids}

    def bare(quotes: Iterable[AnyQuote]) -> tuple[AnyQuote, ...]:
        return tuple(
            quote.replace(context=Context(title=quote.context.title, removed=True))
            if quote.source_ref in refs
            else quote
            for quote in quotes
        )

    claims = (
        claim.replace(evidence=bare(claim.evidence), voided=bare(claim.voided), nearest=bare(claim.nearest))
        for claim in report.claims
    )
    return report.replace(claims=tuple(claims), removed=tuple(Removed(reason=each.reason) for each in report.removed))


async def removed_among(database: Database, report: Report) -> set[str]:
    """Return the ids of the report's documents that have been removed and deleted."""
    if not (ids := {each.document_id for each in report.sources} | {each.document_id for each in report.retrieved}):
        return set()
    removed = select(removals.c.document_id).where(removals.c.document_id.in_(ids), ~_ADDED_AGAIN)
    return {document_id for (document_id,) in await database.rows(removed)}


def deleted_among(report: Report, changed: Iterable[ChangedSource]) -> set[str]:
    """Return the ids of the changed sources that have neither a successor nor any text left."""
    refs = {each.source_ref for each in changed if each.change is SourceFate.REMOVED and not each.readable}
    return {source.document_id for source in report.sources if source.ref in refs}


async def apply_removals(database: Database) -> None:
    """Rewrite the stored reports that name a newly removed document. Every step can be repeated, by any replica."""
    for tenant in await database.rows(_TENANTS_BEHIND):
        tenant_id, last_id = tenant.id, tenant.last_id
        later = select(removals).where(removals.c.tenant_id == tenant_id).order_by(removals.c.id)
        while new := await database.rows(later.where(removals.c.id > last_id).limit(_REMOVALS_AT_ONCE)):
            ids = cast([removal.document_id for removal in new], ARRAY(Text))
            naming = select(reports.c.run_id).where(func.publish.document_ids(reports.c.report).op("&&")(ids))
            for (run_id,) in await database.rows(naming):
                await _rewrite(database, run_id)
            last_id = new[-1].id
        await _delete_stage_results(database, tenant_id)
        applied = insert(applied_removals).values(tenant_id=tenant_id, last_id=last_id)
        newest = {"last_id": func.greatest(applied_removals.c.last_id, last_id)}
        await database.rows(applied.on_conflict_do_update(index_elements=["tenant_id"], set_=newest))


async def apply_unrecorded_removals(database: Database) -> None:
    """Rewrite the older reports that name a document which release 0.1.0 deleted, as it recorded no removals.

    It deleted replaced documents too. A report on one keeps its context, and stays listed, until the successor goes.
    """
    listed = select(*runs.c["id", "tenant_id", "collection_id"]).where(runs.c.id == older_reports.c.run_id)
    last_id = ""
    while page := await database.rows(listed.where(runs.c.id > last_id).order_by(runs.c.id).limit(_REMOVALS_AT_ONCE)):
        for run in page:
            if not (stored := await database.row(select(reports.c.report).filter_by(run_id=run.id))):
                continue
            report = await asyncio.to_thread(Report.model_validate_json, stored.report)
            changed = await changed_sources(database, run.tenant_id, report, run.collection_id)
            if deleted := deleted_among(report, changed):
                await _rewrite(database, run.id, deleted)
                await database.rows(update(steps).filter_by(run_id=run.id).values(result=None))
            if not any(each.change is SourceFate.REPLACED and not each.readable for each in changed):
                await database.rows(delete(older_reports).filter_by(run_id=run.id))
        last_id = page[-1].id


async def _rewrite(database: Database, run_id: str, unrecorded: Collection[str] = ()) -> None:
    this = reports.c.run_id == run_id
    while stored := await database.row(select(reports.c.report).where(this)):
        report = await asyncio.to_thread(Report.model_validate_json, stored.report)
        if (redacted := without_context(report, {*unrecorded, *await removed_among(database, report)})) == report:
            return
        # Unless another replica has rewritten it meanwhile.
        rewriting = update(reports).where(this, reports.c.report == stored.report)
        if await database.row(rewriting.values(report=redacted.model_dump_json()).returning(reports.c.run_id)):
            return


async def _delete_stage_results(database: Database, tenant_id: str) -> None:
    """Delete the stage results of the tenant's finished runs. They hold passages, and no report needs them."""
    finished = (steps.c.run_id == runs.c.id, runs.c.tenant_id == tenant_id, runs.c.finished_at.is_not(None))
    await database.rows(update(steps).where(steps.c.result.is_not(None), *finished).values(result=None))
