"""The parts of an exported document that only market reports have."""

from collections.abc import Iterator

from citeproof_publish.exports.blocks import MUTED, Block, Span, bullet, paragraph, table
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.market import MarketView

_MOST_ROWS = 15
_DAYS_PER_BAR = 30


def decision_blocks(market: MarketView) -> Iterator[Block]:
    for item, text in market.history:
        yield bullet(Span(text=f"{item.ref}. {wording.one_line(item.title)}.", strong=True), Span(text=f" {text}"))


def chart_blocks(market: MarketView) -> Iterator[Block]:
    trends = (("Days", trend.as_bars()) for trend in market.trends(_DAYS_PER_BAR))
    for heading, chart in (*trends, *(("Product", chart) for chart, _ in market.price_charts)):
        yield paragraph(Span(text=chart.title, strong=True))
        yield Block(shape="chart", label=heading, bars=chart.bars)


def section_table(market: MarketView, key: str) -> Iterator[Block]:
    if shown := market.section_table(key):
        yield table([shown.header, *shown.rows(0, len(shown.table.rows))])


def breakdown_blocks(market: MarketView) -> Iterator[Block]:
    for shown in market.behind_signals:
        files = [Span(text=f" From {shown.files}.", ink=MUTED)] if shown.files else []
        yield paragraph(Span(text=f"{shown.title}.", strong=True), *files)
        yield from (bullet(Span(text=f"{what}. {how}")) for what, how in shown.formulas)
        if count := len(shown.table.rows):
            yield table([shown.header, *shown.rows(0, _MOST_ROWS)])
        if count > _MOST_ROWS:
            command = f"citeproof rows {market.report.run_id} {shown.table.key}"
            yield paragraph(Span(text=f"The first {_MOST_ROWS} of {count:,} rows. For all: {command}", ink=MUTED))
