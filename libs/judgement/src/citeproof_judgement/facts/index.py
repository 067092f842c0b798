"""An index of a document's lines by their terms and by the digits of their figures.

It is derived from stored text and only says where to look: facts are read from the quotes that it returns.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from heapq import nlargest
from itertools import groupby

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.terms import Terms, terms_of, words_in
from citeproof_text import quotes_in
from citeproof_text.caching import cached_per_document
from citeproof_text.cells import cells_of, is_figure
from citeproof_text.layout import Span, is_row
from citeproof_text.outline import headings_above
from citeproof_text.quantities import Bound, Quantity

_LINE = re.compile(r"^(?=[^\n]*?[^\W_])[^\n]+", re.MULTILINE)
_NUMERAL = re.compile(r"\d[\d,]*(?:\.\d+)?")
_HAS_FIGURE = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|half|third)\b", re.I
)
_SENTENCE_END = re.compile(r"(?<=[a-z%\d)][.;])\s+(?=[A-Z•])")
_CONTEXT_CREDIT = 0.6


class DocumentIndex:
    def __init__(self, document: Document) -> None:
        self._spans: list[Span] = []
        self._lengths: list[int] = []
        self._tables: dict[int, int] = {}
        self._lines: defaultdict[str, list[int]] = defaultdict(list)
        self._contexts: list[frozenset[str]] = []
        self._digits: list[tuple[float, int]] = []
        self.without_figures: set[int] = set()
        self._quotes: dict[int, list[Quote]] = {}
        header: frozenset[str] = frozenset()
        above, previous_end, table, group = "", -1, None, frozenset[str]()
        for line in _LINE.finditer(document.text):
            if is_row(line[0]):
                if table is None or (
                    line.start() - previous_end > 1 and "\n\n" in document.text[previous_end : line.start()]
                ):
                    table, header, group = len(self._spans), _terms(above[-200:]), frozenset()
                cells = cells_of(line[0])
                if any(map(is_figure, cells[1:])) or (
                    len(cells) > 1 and re.search(r"\d[\d,.]* ?(?:%|[mb]illion)", line[0])
                ):
                    self._tables[len(self._spans)] = table
                    self._add(
                        document, line.span(), " | ".join(cell for cell in cells if not is_figure(cell)), header | group
                    )
                elif sum(map(bool, cells)) > 1 and len(line[0]) < 400:
                    header |= _terms(line[0])
                elif len(line[0]) < 200:
                    group = _terms(line[0])
                else:
                    self._add(document, line.span(), line[0], header)
            else:
                table, above = None, line[0]
                cuts = [0, *(cut.end() for cut in _SENTENCE_END.finditer(line[0])), len(line[0])]
                lead: frozenset[str] = frozenset()
                for start, end in zip(cuts, cuts[1:], strict=False):  # noqa: RUF007
                    if not _HAS_FIGURE.search(line[0], start, end):
                        self.without_figures.add(len(self._spans))
                    lead = self._add(document, (line.start() + start, line.start() + end), line[0][start:end], lead)
            previous_end = line.end()
        self._digits.sort()

    def _add(self, document: Document, span: Span, words: str, context: frozenset[str]) -> frozenset[str]:
        number, terms = len(self._spans), _terms(words)
        self._spans.append(span)
        self._lengths.append(len(terms))
        self._contexts.append(context.union(*map(_heading_terms, headings_above(document, span[0])[-2:])))
        for term in terms:
            self._lines[term].append(number)
        for numeral in _NUMERAL.findall(document.text, *span):
            if value := float(numeral.replace(",", "")[:30]):
                self._digits.append((_mantissa(value), number))
        return terms

    def span(self, line: int) -> Span:
        return self._spans[line]

    def scores(self, terms: Terms) -> Counter[int]:
        """Return each line's score for the terms. A rare term counts for more, and a long line for less."""
        weights = {
            term: weight * math.log(2 + len(self._spans) / (1 + len(self._lines.get(term, ()))))
            for term, weight in terms.items()
        }
        own: defaultdict[int, set[str]] = defaultdict(set)
        for term in weights:
            for line in self._lines.get(term, ()):
                own[line].add(term)
        scores: Counter[int] = Counter()
        for line, context in enumerate(self._contexts):
            if line in own or not context.isdisjoint(weights):
                mine = own.get(line, ())
                score = sum(
                    weight if term in mine else _CONTEXT_CREDIT * weight * (term in context)
                    for term, weight in weights.items()
                )
                scores[line] = score / (1 + 0.12 * math.sqrt(self._lengths[line] - len(mine)))  # type: ignore[assignment]
        return scores

    def lines_with(self, quantity: Quantity) -> set[int]:
        """Return the lines with a number that has the quantity's digits, at whatever scale."""
        value = abs(quantity.value)
        if not value:
            return set()
        reach = quantity.step if quantity.bound is Bound.EXACT else max(quantity.step, value * Decimal("0.04"))
        middle, share = _mantissa(float(value)), float(reach / value)
        lines: set[int] = set()
        for centre in (middle, middle * 1000, middle / 1000):
            low = bisect_left(self._digits, (centre * (1 - share), 0))
            lines.update(
                line
                for _, line in self._digits[low : bisect_right(self._digits, (centre * (1 + share), len(self._spans)))]
            )
        return lines

    def rows_beside(self, line: int, most: int) -> list[int]:
        """Return the nearest rows of the same table."""
        table = self._tables.get(line)
        return [
            other
            for other in range(line - most, line + most + 1)
            if table is not None and self._tables.get(other) == table
        ]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._spans, offset, key=lambda span: span[0]) - 1

    def quotes(self, document: Document, lines: Sequence[int]) -> list[Quote]:
        missing = sorted(set(lines) - self._quotes.keys())
        # Neighbouring lines are cut in one go.
        for _, run in groupby(enumerate(missing), key=lambda each: each[1] - each[0]):
            spans = {line: self._spans[line] for _, line in run}
            quotes = quotes_in(document, min(spans.values())[0], max(spans.values())[1] - 1)
            for line, (start, end) in spans.items():
                self._quotes[line] = [quote for quote in quotes if quote.start < end - 1 and start < quote.end]
        return [quote for line in lines for quote in self._quotes[line]]


def _mantissa(value: float) -> float:
    """Return the value without its thousands, millions or billions: 46,298 and 46.3 billion are neighbours."""
    return value / math.pow(1000, math.floor(math.log10(value) / 3))


def _terms(text: str) -> frozenset[str]:
    return frozenset(
        term for term in terms_of(words_in.__wrapped__(text, titled=True)) if term[0] != "#" or len(term) < 6
    )


_heading_terms = lru_cache(maxsize=64)(_terms)
index_of = cached_per_document(DocumentIndex)


def best_lines(scores: Counter[int], most: int, among: Iterable[int] | None = None) -> list[int]:
    return nlargest(most, scores if among is None else sorted(among), key=scores.__getitem__)
