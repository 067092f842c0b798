"""Give a report's quotes from PDFs their places on the page."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

from sqlalchemy import select, tuple_

from citeproof_contracts.boxes import PageWords, boxes_of
from citeproof_contracts.evidence import Quote
from citeproof_contracts.report import Report
from citeproof_runtime.database import Database
from citeproof_views.gather import word_boxes

AnyQuote = TypeVar("AnyQuote", bound=Quote)


async def with_boxes(database: Database, report: Report) -> Report:
    ids = {source.ref: source.document_id for source in report.sources}
    quotes = [quote for claim in report.claims for quote in (*claim.evidence, *claim.nearest) if quote.page]
    # A sentence may run on to the next page.
    wanted = {(ids.get(quote.source_ref), (quote.page or 0) + step) for quote in quotes for step in (0, 1)}
    if not wanted:
        return report
    pages: dict[str, dict[int, PageWords]] = defaultdict(dict)
    for row in await database.rows(select(word_boxes).where(tuple_(*word_boxes.c["document_id", "page"]).in_(wanted))):
        pages[row.document_id][row.page] = PageWords(start=row.text_start, boxes=row.boxes)
    return await asyncio.to_thread(_placed, report, {ref: pages[document_id] for ref, document_id in ids.items()})


def _placed(report: Report, pages: Mapping[str, Mapping[int, PageWords]]) -> Report:
    def placed(quote: AnyQuote) -> AnyQuote:
        own, first = pages.get(quote.source_ref, {}), quote.page or 0
        near = {number: own[number] for number in (first, first + 1) if number in own}
        return quote.replace(boxes=boxes_of(quote.start, quote.end, near))

    claims = (
        claim.replace(evidence=tuple(map(placed, claim.evidence)), nearest=tuple(map(placed, claim.nearest)))
        for claim in report.claims
    )
    return report.replace(claims=tuple(claims))
