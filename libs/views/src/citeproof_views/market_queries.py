"""Queries for a tenant's exports, decisions and earlier reports. Admission pins these, and the stages read them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, Text, func, literal_column, or_, select
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.exports import LATEST, Export, ExportKind
from citeproof_contracts.items import Proposal, StoredDecision
from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.kinds.xray import XrayInput
from citeproof_views.admission import decisions, exports, proposals
from citeproof_views.publish import reports

RECENT = timedelta(days=365)
_MAX_REPORTS = 30
_MAX_XRAYS = 5
_REPORTS = select(reports.c.run_id, reports.c.created_at)
_SHOP_URL = reports.c.input.op("->>", return_type=Text)(literal_column("'url'"))


async def exports_of(
    connection: AsyncConnection, tenant_id: str, wanted: Mapping[ExportKind, str]
) -> dict[ExportKind, Export]:
    """Look up exports by kind and id. An unknown id raises; `latest` is omitted if its kind has no export."""
    found = {}
    for kind, export_id in wanted.items():
        query = select(*exports.c[*Export.model_fields]).where(exports.c.tenant_id == tenant_id, exports.c.kind == kind)
        if export_id != LATEST:
            query = query.where(exports.c.export_id == export_id)
        if row := (await connection.execute(query.order_by(exports.c.received_at.desc()).limit(1))).first():
            found[kind] = Export(**row._asdict())
        elif export_id != LATEST:
            raise CiteproofError(Code.NOT_FOUND, f"input.{kind}: there is no such export of {kind}")
    return found


def _visible_reports(tenant_id: str, hidden: Collection[str]) -> Select[Any]:
    return _REPORTS.where(reports.c.tenant_id == tenant_id, ~reports.c.collection_ids.overlap(list(hidden)))


async def earlier_reports(
    connection: AsyncConnection, tenant_id: str, hidden: Collection[str], named: Sequence[str] | None
) -> list[str]:
    """Return the ids of runs that have a report and read none of the `hidden` collections, newest first.

    These are the `named` runs or, if that is None, the latest run for each market and competitor.
    """
    query = _visible_reports(tenant_id, hidden)
    if named is None:
        about = reports.c.kind, func.lower(reports.c.title), _SHOP_URL
        query = query.where(
            reports.c.kind.in_((IndustryInput.kind, XrayInput.kind)), reports.c.created_at > func.now() - RECENT
        )
        query = query.ext(distinct_on(*about)).order_by(*about, reports.c.created_at.desc())
    else:
        query = query.where(reports.c.run_id.in_(named))
    found = sorted(await connection.execute(query), key=lambda run: (run.created_at, run.run_id), reverse=True)
    return [run.run_id for run in found[: len(named or ()) or _MAX_REPORTS]]


async def xrays_at(
    connection: AsyncConnection, tenant_id: str, hidden: Collection[str], addresses: Iterable[str]
) -> list[str]:
    """Return the ids of the latest X-Rays whose URL holds one of `addresses`, newest first."""
    named = or_(*(_SHOP_URL.icontains(address, autoescape=True) for address in addresses))
    query = _visible_reports(tenant_id, hidden).where(reports.c.kind == XrayInput.kind, named)
    return list(await connection.scalars(query.order_by(reports.c.created_at.desc()).limit(_MAX_XRAYS)))


async def proposals_on(connection: AsyncConnection, tenant_id: str, evidence_hashes: Sequence[str]) -> list[Proposal]:
    query = select(proposals).where(proposals.c.tenant_id == tenant_id, proposals.c.evidence_hash.in_(evidence_hashes))
    return [Proposal(**row._asdict()) for row in await connection.execute(query)]


async def decisions_of(connection: AsyncConnection, tenant_id: str) -> list[StoredDecision]:
    """Return the tenant's decisions, newest first."""
    query = select(decisions).where(decisions.c.tenant_id == tenant_id).order_by(decisions.c.decided_at.desc())
    return [StoredDecision(**row._asdict()) for row in await connection.execute(query)]
