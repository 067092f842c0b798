"""Finds the quotes of a document that may answer one of an industry report's questions.

A search finds documents, but on questions this broad it does not find the right sentences of a long one. So each
document is read for the words that an answer has, and disclaimers and other markets' sentences are set aside.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from heapq import nlargest

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.context import refers_back, sentence_before
from citeproof_judgement.facts.setting import FORECAST
from citeproof_market.industry.aspects import PROJECTIONS, Aspect, is_self_contained
from citeproof_market.industry.companies import RevenueRow, rows_within, segment_rows, total_revenue
from citeproof_market.industry.company_answers import has_answer_form, is_in_unread_item, states_answer
from citeproof_market.industry.competitor_names import competitors_named
from citeproof_market.industry.figures import asserted_figures, is_company_report
from citeproof_market.industry.guidance import guidance_rows
from citeproof_market.industry.phrases import Market, head_terms
from citeproof_text import quotes_in, text_for_model
from citeproof_text.layout import is_row
from citeproof_text.profile import profile_of
from citeproof_text.terms import terms_of

_PARAGRAPH = re.compile(r"[^\n]+(?:\n[^\n]+)*")
_LEGAL_HEADING = re.compile(
    r"forward.looking|cautionary|safe harbou?r|disclaimer|disclosure notice|non-GAAP|accounting (?:polic|pronounce)"
    r"|^notes? (?:to|\d)|risk factors|^risks? (?:related|relating)|legal proceedings|executive officers|exhibit"
    r"|controls and procedures|financial statements|human capital|takeover|description of .*(?:stock|securities)",
    re.IGNORECASE,
)
_DISCLAIMER = re.compile(
    r"forward.looking|no assurance|cannot (?:assure|guarantee|predict)|without limitation|risks and uncertainties"
    r"|\b(?:could|may|might)\b.*\b(?:adverse\w*|harm|negatively|differ|suffer)\b"
    r"|\b(?:non-)?GAAP\b|\bForm (?:8|10)-[KQ]|\bregistrant\b|\bSecurities (?:and )?(?:Exchange|Act)\b",
    re.IGNORECASE,
)
_WHOLE_SENTENCE = re.compile(r"[^a-z(].*[.!。][\"”’)*⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹]*|[a-z]+-?[A-Za-z].{0,200}\.", re.DOTALL)
_ACTUAL = re.compile(r"\b(?:was|were|grew|rose|fell|reached|increased|decreased|declined|totall?ed)\b")
_FIGURE_WORDS = re.compile(
    r"\b(?:market|industry|sector|sales|spen[dt]\w*|turnover|revenues?|shares?)\b", re.IGNORECASE
)
_LONGEST_SENTENCE = 480
_MOST_PARAGRAPHS, _MOST_FIGURE_PARAGRAPHS = 60, 200
# A company is in a market if its report names the market this often, and wholly so if the segment is this large.
_FEWEST_MENTIONS = 3
_MOST_OF_A_COMPANY = Decimal(2) / 3


def is_disclaimer(quote: Quote) -> bool:
    headings = (*quote.context.outline, quote.context.heading)
    return any(map(_LEGAL_HEADING.search, headings)) or _DISCLAIMER.search(quote.quote) is not None


def is_about_market(quote: Quote, market: Market) -> bool:
    """Return whether the quote names the market, or takes it from its table, its headings or the sentence before."""
    context = quote.context
    if market.is_elsewhere(quote.quote) or market.names_another(quote.quote):
        return False
    own = f"{context.table} {quote.quote} {sentence_before(quote) if refers_back(quote) else ''}"
    return market.is_about(own) or any(map(market.is_only_about, (context.title, context.heading, *context.outline)))


def answers(aspect: Aspect, quote: Quote) -> bool:
    """Return whether a quote has what an answer to the question needs, beyond the question's cues."""
    text, own_report = " ".join(quote.quote.split()), is_company_report(quote.context.profile)
    if quote.context.table:
        return not own_report and aspect.key in ("segments", "customers")
    if len(text) > _LONGEST_SENTENCE or (own_report and not _WHOLE_SENTENCE.fullmatch(text)) or is_disclaimer(quote):
        return False
    if own_report and not states_answer(aspect.key, text):
        return False
    if aspect.key == "competitors":
        return bool(competitors_named(quote))
    if aspect.key in ("size", "segments") and own_report and not re.search(r"\b(?:market|industry)\b", text):
        return False
    is_forecast = FORECAST.search(text) is not None and not _ACTUAL.search(text)
    return aspect.key not in ("size", "growth", PROJECTIONS) or is_forecast == (aspect.key == PROJECTIONS)


@dataclass(frozen=True)
class MarketDocument:
    """A document, read for one market."""

    document: Document
    market: Market

    @cached_property
    def is_of_company_in_market(self) -> bool:
        if not is_company_report(profile_of(self.document)):
            return False
        # A stem's last letter may be changed, as in "batteri".
        roots = "|".join(re.escape(head.removesuffix("i")) for head in head_terms(self.market.topic))
        words = re.findall(rf"\w*(?:{roots})\w*", self.document.text, re.IGNORECASE)
        naming = {word for word in set(words) if self.market.is_about(word)}
        return sum(word in naming for word in words) >= _FEWEST_MENTIONS

    @cached_property
    def _revenue(self) -> tuple[RevenueRow | None, list[RevenueRow]]:
        total = total_revenue(self.document) if self.is_of_company_in_market else None
        return total, segment_rows(self.document, total) if total else []

    @cached_property
    def _minor_segment(self) -> RevenueRow | None:
        """The company's segment in this market, if most of the company is in others."""
        total, segments = self._revenue
        own = next((row for row in segments if self.market.is_segment(row.label)), None)
        return own if own and total and own.value < total.value * _MOST_OF_A_COMPANY else None

    def revenue_quotes(self) -> list[Quote]:
        """Return the rows of the company's revenue and of its segments in this market."""
        total, segments = self._revenue
        own = self._minor_segment
        rows = [total, *([own, *rows_within(self.document, own)] if own else segments)]
        return [row.quote for row in rows if row]

    def _is_about(self, quote: Quote, aspect: Aspect | None) -> bool:
        if not self.is_of_company_in_market:
            return is_about_market(quote, self.market)
        if self.market.is_elsewhere(quote.quote):
            return False
        if not (segment := self._minor_segment):
            return True
        paragraph = quote.context.before.rpartition("\n")[2]
        around = f"{quote.context.heading} {paragraph} {quote.quote}"
        others = (row.label for row in self._revenue[1] if row is not segment)
        named = (
            bool(aspect and aspect.is_heading_over(quote))
            or self.market.is_about(around)
            or terms_of(segment.label) <= terms_of(around)
        )
        return named and not any(label in f"{quote.context.heading} {quote.quote}" for label in others)

    @cached_property
    def _paragraphs(self) -> list[re.Match[str]]:
        paragraphs = _PARAGRAPH.finditer(self.document.text)
        return [each for each in paragraphs if not is_in_unread_item(self.document, each.start())]

    def _quotes(self, paragraphs: list[re.Match[str]], aspect: Aspect | None = None) -> Iterator[Quote]:
        for paragraph in sorted(paragraphs, key=lambda each: each.start()):
            quotes = quotes_in(self.document, *paragraph.span())
            yield from (quote for quote in quotes if is_self_contained(quote) and self._is_about(quote, aspect))

    def figure_quotes(self) -> list[Quote]:
        """Return the quotes that give a size, a growth rate or a share of a market."""
        own_report = self.is_of_company_in_market
        with_figures = [
            each
            for each in self._paragraphs
            if re.search(r"\d", each[0])
            and _FIGURE_WORDS.search(self.document.text, max(0, each.start() - 200), each.end())
            if not own_report or (self.market.is_about(each[0]) and not is_row(each[0].rpartition("\n")[2]))
        ]
        quotes = self._quotes(with_figures[:_MOST_FIGURE_PARAGRAPHS])
        return [quote for quote in quotes if asserted_figures(quote, self.market)]

    def candidates(self, aspect: Aspect, most: int) -> list[Quote]:
        """Return the quotes that may answer the question: those under a fitting heading, then the earliest."""
        own_report = is_company_report(profile_of(self.document))
        paragraphs = [
            each
            for each in self._paragraphs
            if not (own_report and is_row(each[0].rpartition("\n")[2])) and aspect.count_cues(each[0])
            if not own_report or has_answer_form(aspect.key, each[0])
        ]
        quotes = self._quotes(paragraphs[:_MOST_PARAGRAPHS], aspect)
        found = [each for each in quotes if aspect.count_cues(text_for_model(each)) and answers(aspect, each)]
        if aspect.key == PROJECTIONS and self.is_of_company_in_market and not found:
            return guidance_rows(self.document)
        return nlargest(most, found, key=aspect.is_heading_over)
