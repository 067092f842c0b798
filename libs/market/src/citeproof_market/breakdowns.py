"""Lists all the tables of rows that a report holds, whether stored as tables or as a catalogue or ranks."""

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.competitors import Competitor
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.report import Body
from citeproof_market.signals.breakdowns import breakdown, money, number_column, text_column
from citeproof_market.xray.ranks import measured_ranks
from citeproof_market.xray.shops import CATALOGUE, RANKS


def breakdowns_of(report: Body) -> list[Breakdown]:
    tables = list(report.breakdowns)
    if report.competitor and report.competitor.listings:
        tables.append(_catalogue(report.competitor))
    if ranks := measured_ranks(report.ranks):
        columns = (
            text_column("keyword", "Keyword"),
            text_column("device", "Device"),
            number_column("rank", "Rank"),
            text_column("domain", "Domain"),
        )
        rows = ((row.keyword, row.device, row.rank, row.domain) for row in ranks)
        tables.append(breakdown(RANKS, "Measured search ranks", columns, rows))
    return tables


def breakdown_named(report: Body, key: str) -> Breakdown:
    tables = {table.key: table for table in breakdowns_of(report)}
    if key not in tables:
        raise CiteproofError(Code.NOT_FOUND, f"the report has no such table; it has {', '.join(tables) or 'none'}")
    return tables[key]


def _catalogue(competitor: Competitor) -> Breakdown:
    columns = (
        text_column("product", "Product"),
        text_column("variant", "Variant"),
        number_column("price", "Price", competitor.currency),
        number_column("compare_at", "Compare-at price", competitor.currency),
        text_column("barcode", "Barcode"),
    )
    rows = (
        (each.title, each.options, money(each.price), money(each.compare_at), each.barcode)
        for each in competitor.listings
    )
    title = f"{'Catalogue' if competitor.whole else 'Part of the catalogue'} of {competitor.name}"
    return breakdown(CATALOGUE, title, columns, rows)
