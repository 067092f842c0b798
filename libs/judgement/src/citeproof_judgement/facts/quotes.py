"""The facts of a quote."""

from functools import lru_cache

from citeproof_contracts.evidence import Quote
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.prose import prose_facts
from citeproof_judgement.facts.rows import row_facts
from citeproof_text.tables import row_of

_LONGEST_CELL = 160


def facts_in(quote: Quote) -> tuple[Fact, ...]:
    """Return each figure of a quote with its scope. Only the quote and its context are read, never the document."""
    plain = quote if type(quote) is Quote else Quote(**{name: getattr(quote, name) for name in Quote.model_fields})
    return _facts(plain)


@lru_cache(maxsize=4096)
def _facts(quote: Quote) -> tuple[Fact, ...]:
    row = row_of(quote)
    if row is None or any(len(cell.text) > _LONGEST_CELL for cell in row.cells[1:]):
        return tuple(prose_facts(quote))
    return tuple(row_facts(quote, row))
