"""What the judge reads: the few quotes that bear on a statement, as one passage of prose."""

from collections.abc import Sequence
from itertools import dropwhile, groupby
from typing import TypeVar

from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.context import refers_back, sentence_before
from citeproof_judgement.judge.figure_alignment import as_prose
from citeproof_text import text_for_model
from citeproof_text.terms import terms_of

AnyQuote = TypeVar("AnyQuote", bound=Quote)

_LONGEST_HEADING = 80
# A paper's title is often its finding, and cutting it short can reverse it.
_LONGEST_TITLE = 300


def premise_of(statement: str, quotes: Sequence[Quote]) -> str:
    """In the sources' order, each source under its title, and a pronoun after the sentence that it points to."""
    pieces: list[str] = []
    first_seen = list(dict.fromkeys(quote.source_ref for quote in quotes))
    ordered = sorted(quotes, key=lambda quote: (first_seen.index(quote.source_ref), quote.start))
    for _, group in groupby(ordered, key=lambda quote: quote.source_ref):
        own = list(group)
        captions = {line for quote in own for line in quote.context.table.split("\n")}
        # A row brings its table's caption along, which need not be read twice.
        own = [quote for quote in own if quote.context.table or quote.quote not in captions]
        for place, quote in enumerate(own):
            pieces += [
                _new_headings(quote, own[:place]) if place else _topic_of(quote),
                sentence_before(quote) if refers_back(quote) else "",
                as_prose(statement, quote),
            ]
    return " ".join(_closed(piece) for piece in dict.fromkeys(filter(None, pieces)))


def _topic_of(quote: Quote) -> str:
    """Return what a quote stands under. A filing says "we", so its entity comes first unless the title names it."""
    context = quote.context
    names = dict.fromkeys((context.title, context.heading))
    own = ", ".join(name[:_LONGEST_TITLE] for name in names if name and name != quote.quote)
    outer = [heading[:_LONGEST_HEADING] for heading in context.outline[-2:] if heading not in f"{own} {quote.quote}"]
    entity = "" if terms_of(context.profile.entity) & terms_of(f"{own} {quote.quote}") else context.profile.entity
    return ", ".join(filter(None, (entity, *outer, own)))


def _new_headings(quote: Quote, earlier: Sequence[Quote]) -> str:
    """Return the headings over a quote, from the first that its source's earlier quotes have not shown."""
    shown = {line for each in earlier for line in (each.quote, each.context.title, *_headings(each))}
    return ", ".join(line[:_LONGEST_HEADING] for line in dropwhile(shown.__contains__, _headings(quote)))


def _headings(quote: Quote) -> list[str]:
    lines = dict.fromkeys((*quote.context.outline[-2:], quote.context.heading))
    return [line for line in lines if line and line not in quote.quote]


def _closed(piece: str) -> str:
    return f"{piece}." if piece[-1].isalnum() else piece


def covering(statement: str, quotes: Sequence[AnyQuote], *, first: int = 0, most: int = 6) -> list[AnyQuote]:
    """The `first` quotes, then whichever adds most of the statement's words, for as long as any does."""
    wanted = terms_of(statement)
    shared = [wanted & terms_of(text_for_model(quote)) for quote in quotes]
    chosen = list(range(min(first, len(quotes))))
    missing = wanted.difference(*shared[:first])
    while quotes and len(chosen) < most:
        best = max(range(len(quotes)), key=lambda index: len(shared[index] & missing))
        if chosen and not shared[best] & missing:
            break
        chosen.append(best)
        missing -= shared[best]
    return [quotes[index] for index in chosen]
