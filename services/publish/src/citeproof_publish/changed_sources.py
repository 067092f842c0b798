"""Find the sources of a report that have left its collection since the run."""

from sqlalchemy import ColumnElement, func, select

from citeproof_contracts.documents import Form
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION
from citeproof_contracts.report import ChangedSource, Report, SourceFate
from citeproof_runtime.database import Database
from citeproof_views.gather import collections, documents, members, replacements


async def changed_sources(
    database: Database, tenant_id: str, report: Report, collection_id: str | None
) -> tuple[ChangedSource, ...]:
    """`collection_id` is that of the collection that the run read."""
    if not (collection_id and report.sources):
        return ()
    held = members.c.collection_id == _collection_now(tenant_id, collection_id, report)
    stored = select(*documents.c["id", "used_at"], documents.c.text.is_not(None).label("readable")).add_columns(
        select(members.c.id).where(held, members.c.document_id == documents.c.id).exists().label("held")
    )
    cited = documents.c.id.in_([source.document_id for source in report.sources])
    rows = {row.id: row for row in await database.rows(stored.where(documents.c.tenant_id == tenant_id, cited))}
    has_own = report.signals or any(report.input.get(field) for field in ("uploads", "urls", "web"))
    # A document that the run brought or fetched itself is in no collection, and has not changed for that.
    gone = [
        source
        for source in report.sources
        if not (row := rows.get(source.document_id))
        or not (row.held or (row.used_at and (has_own or source.form is not Form.UPLOAD)))
    ]
    if not gone:
        return ()
    same_name = documents.c.external_id.in_([source.external_id for source in gone])
    newer = select(*documents.c["external_id", "id"]).where(held, members.c.document_id == documents.c.id, same_name)
    by_name = {row.external_id: row.id for row in await database.rows(newer.order_by(members.c.id))}
    recorded = select(*replacements.c["document_id", "replaced_by"]).where(
        replacements.c.collection_id == collection_id,
        replacements.c.document_id.in_([source.document_id for source in gone]),
    )
    # A file that was removed and then added again has no recorded successor.
    successors = {source.document_id: by_name.get(source.external_id) for source in gone}
    successors |= {row.document_id: row.replaced_by for row in await database.rows(recorded)}
    return tuple(
        ChangedSource(
            source_ref=source.ref,
            change=SourceFate.REPLACED if successors[source.document_id] else SourceFate.REMOVED,
            replaced_by=successors[source.document_id],
            readable=source.document_id in rows and rows[source.document_id].readable,
        )
        for source in gone
    )


def _collection_now(tenant_id: str, collection_id: str, report: Report) -> ColumnElement[str]:
    """Return the id of the run's collection or, if that was deleted, of the one that now has its name."""
    own = select(collections.c.id).where(collections.c.tenant_id == tenant_id)
    name = report.input.get("collection") or DEFAULT_COLLECTION
    candidates = (own.where(collections.c.id == collection_id), own.where(collections.c.name == name))
    return func.coalesce(*(each.scalar_subquery() for each in candidates))
