"""Finding the quotes whose facts may decide a statement: by measure, by value, and by their place in a table."""

from collections.abc import Iterable, Sequence

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.index import best_lines, index_of
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.terms import Terms
from citeproof_text.quantities import Quantity

_BY_MEASURE = 24
_BY_VALUE = 10
_TABLES = 3
_ROWS_BESIDE = 12
_TOPIC_WEIGHT = 0.4


def quotes_for(documents: Sequence[Document], statement: Statement, searches: Iterable[Terms], values: Iterable[Quantity] = ()) -> list[Quote]:
    """Return the quotes that best fit each search, those that hold one of the values, and the rows around the best."""
    searches, values = list(searches), list(values)
    topic = {term: weight * _TOPIC_WEIGHT for term, weight in statement.topic.items()}
    short = {key: 1.0 for key, terms in statement.abbreviations.items() if len(key) > 1 and terms <= {term for term, weight in statement.terms.items() if weight > 1}}
    found: list[Quote] = []
    for document in documents:
        index = index_of(document)
        lines: list[int] = []
        for terms in searches:
            best = best_lines(index.scores({**topic, **short, **terms}), _BY_MEASURE)
            rows = [rows for line in best if (rows := index.rows_beside(line, _ROWS_BESIDE))][:_TABLES]
            lines += [*best, *(row for table in rows for row in table)]
        overall = index.scores({**topic, **short, **statement.terms})
        for quantity in values:
            lines += best_lines(overall, _BY_VALUE, index.lines_with(quantity))
        found += index.quotes(document, list(dict.fromkeys(lines)))
    return list({(quote.source_ref, quote.start): quote for quote in found}.values())
