"""Reuses market claims and competitor data from a tenant's earlier reports."""

from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from citeproof_contracts.claims import Claim, Provenance, Support, Verdict
from citeproof_contracts.collected import Collected, QuotedSignal
from citeproof_contracts.evidence import Quote
from citeproof_contracts.exports import pack_rows, unpack_rows
from citeproof_contracts.report import Report
from citeproof_contracts.signals import Offer
from citeproof_gather.tables import catalogues
from citeproof_runtime.database import Database
from citeproof_runtime.resources import Resources
from citeproof_views import market_queries
from citeproof_views.publish import reports


async def load_reports(database: Database, tenant_id: str, named: Sequence[str] | None) -> list[Report]:
    async with database.transaction() as connection:
        ids = await market_queries.earlier_reports(connection, tenant_id, named)
        stored = {
            row.run_id: row.report for row in await connection.execute(select(reports).where(reports.c.run_id.in_(ids)))
        }
    return [Report.model_validate_json(stored[run_id]) for run_id in ids]


async def save_offers(resources: Resources, tenant_id: str, seller: str, offers: Sequence[Offer]) -> None:
    values = {"offers": pack_rows(offers), "seen_at": resources.clock()}
    adding = insert(catalogues).values(tenant_id=tenant_id, seller=seller, **values)
    await resources.database.rows(adding.on_conflict_do_update(constraint=catalogues.primary_key, set_=values))


async def load_offers(database: Database, tenant_id: str, earlier: Collection[Report]) -> list[Offer]:
    """Return the stored offers of the competitors that these reports measured."""
    sellers = {signal.subject for report in earlier for signal in report.signals}
    query = select(catalogues.c.offers).where(catalogues.c.tenant_id == tenant_id, catalogues.c.seller.in_(sellers))
    return [offer for (content,) in await database.rows(query) for offer in unpack_rows(content, Offer)]


def with_earlier_reports(collected: Collected, earlier: Sequence[Report]) -> Collected:
    """Add the earlier reports' market claims, and their competitor comparisons that nothing newer replaces."""
    signals = {(each.signal.subject, each.signal.key): each for each in collected.signals}
    claims: dict[tuple[object, ...], Claim] = {}
    sources = {source.ref: source for source in collected.sources}
    for report in earlier:
        documents = {source.ref: source.document_id for source in report.sources}
        sources |= {source.document_id: source.replace(ref=source.document_id) for source in report.sources}
        by_claim = {signal.claim_ref: signal for signal in report.signals}
        for claim in report.claims:
            evidence = tuple(item.replace(source_ref=documents[item.source_ref]) for item in claim.evidence)
            if (signal := by_claim.get(claim.ref)) and signal.external and signal.competitor is not None:
                carried = QuotedSignal(
                    signal=signal.replace(claim_ref=f"m{len(signals) + 1}"), quote=Quote(**dict(evidence[0]))
                )
                signals.setdefault((signal.subject, signal.key), carried)
            elif _is_market_claim(claim):
                claims.setdefault(
                    (claim.statement, claim.figure), claim.replace(ref=f"e{len(claims) + 1}", evidence=evidence)
                )
    return collected.replace(
        signals=tuple(signals.values()), earlier=tuple(claims.values()), sources=tuple(sources.values())
    )


def _is_market_claim(claim: Claim) -> bool:
    supported = claim.support is not Support.UNSUPPORTED and claim.verdict is not Verdict.CONTRADICTED
    return supported and claim.provenance is Provenance.REPORTED
