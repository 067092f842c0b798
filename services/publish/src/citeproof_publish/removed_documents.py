"""Take the text of removed documents out of reports. Only the quotes stay."""

import asyncio
from collections.abc import Collection, Iterable
from typing import TypeVar

from sqlalchemy import ARRAY, Text, cast, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from citeproof_contracts.evidence import Context, Quote
from citeproof_contracts.report import Removed, Report
from citeproof_publish.tables import applied_removals, reports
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


async def _rewrite(database: Database, run_id: str) -> None:
    this = reports.c.run_id == run_id
    while stored := await database.row(select(reports.c.report).where(this)):
        report = await asyncio.to_thread(Report.model_validate_json, stored.report)
        if (redacted := without_context(report, await removed_among(database, report))) == report:
            return
        # Unless another replica has rewritten it meanwhile.
        rewriting = update(reports).where(this, reports.c.report == stored.report)
        if await database.row(rewriting.values(report=redacted.model_dump_json()).returning(reports.c.run_id)):
            return


async def _delete_stage_results(database: Database, tenant_id: str) -> None:
    """Delete the stage results of the tenant's finished runs. They hold passages, and no report needs them."""
    finished = (steps.c.run_id == runs.c.id, runs.c.tenant_id == tenant_id, runs.c.finished_at.is_not(None))
    await database.rows(update(steps).where(steps.c.result.is_not(None), *finished).values(result=None))
