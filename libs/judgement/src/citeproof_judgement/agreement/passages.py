"""A quote as the rules read it, with what stands around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from citeproof_contracts.evidence import Context, Quote
from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, parse_sentence
from citeproof_text import sentences_of, text_for_display, text_for_model
from citeproof_text.layout import is_row
from citeproof_text.tables import Row, row_of

_LIST_NUMBER = re.compile(r"^\d\d?[.)] (?=[A-Z*])")
_ROW_PIECE = re.compile(r"[|\t]")


@dataclass(frozen=True)
class ParsedQuote:
    quote: Quote

    @cached_property
    def row(self) -> Row | None:
        return row_of(self.quote)

    @cached_property
    def sentences(self) -> tuple[ParsedSentence, ...]:
        """A table row reads as one sentence, with its caption and column names."""
        day_first = self.quote.context.profile.day_first
        if self.row:
            return (parse_sentence(text_for_model(self.quote), day_first),)
        return _sentences(self.quote.quote, day_first)

    @cached_property
    def before(self) -> tuple[ParsedSentence, ...]:
        return _sentences(self._without_rows(self.quote.context.before))

    @cached_property
    def after(self) -> tuple[ParsedSentence, ...]:
        return _sentences(self._without_rows(self.quote.context.after))

    @cached_property
    def headings(self) -> tuple[ParsedSentence, ...]:
        """What the quote stands under. A filing says "we", so its entity counts too."""
        context = self.quote.context
        texts = (context.title, context.heading, context.table, context.profile.entity)
        return tuple(parse_sentence(text) for text in texts if text)

    @property
    def surroundings(self) -> tuple[ParsedSentence, ...]:
        return (*self.headings, *self.before, *self.after)

    @cached_property
    def other_rows(self) -> list[Row]:
        """The whole rows of the same table that the context holds."""
        context = self.quote.context
        header = context.table.split("\n")
        rows = []
        for lines in (context.before.split("\n")[-2:0:-1], context.after.split("\n")[1:]):
            for line in lines:
                if not is_row(line) or line.strip(" \r") in header:
                    break
                rows.append(row_of(self.quote.replace(quote=line)))
        return [row for row in rows if row]

    def _without_rows(self, text: str) -> str:
        """Another row of a table says nothing of this one."""
        return "\n".join(line for line in text.split("\n") if not _ROW_PIECE.search(line)) if self.row else text


@lru_cache(maxsize=4096)
def _sentences(text: str, day_first: bool | None = None) -> tuple[ParsedSentence, ...]:
    return tuple(parse_sentence(sentence, day_first) for sentence in sentences_of(text))


def parse_quote(quote: Quote) -> ParsedQuote:
    return _passage(quote.quote, quote.context)


@lru_cache(maxsize=2048)
def _passage(text: str, context: Context) -> ParsedQuote:
    return ParsedQuote(Quote(source_ref="", quote=text, start=0, end=len(text), context=context))


@dataclass(frozen=True)
class StatementWithQuotes:
    """A statement and the passages that are to bear it out."""

    stated: ParsedSentence
    passages: tuple[ParsedQuote, ...]

    @cached_property
    def quoted(self) -> tuple[ParsedSentence, ...]:
        return tuple(dict.fromkeys(sentence for passage in self.passages for sentence in passage.sentences))

    @property
    def is_verbatim(self) -> bool:
        """A source's own sentence or row agrees with itself, in any language."""
        whole = (
            parse_sentence(text)
            for passage in self.passages
            for text in (passage.quote.quote, text_for_display(passage.quote))
        )
        return any(self.stated.text == sentence.text for sentence in (*self.quoted, *whole))

    @cached_property
    def known(self) -> tuple[ParsedSentence, ...]:
        """The quotes and their context."""
        return tuple(dict.fromkeys((*self.quoted, *(s for passage in self.passages for s in passage.surroundings))))

    @cached_property
    def quoted_terms(self) -> frozenset[str]:
        return frozenset().union(*(sentence.terms for sentence in self.quoted))

    @cached_property
    def known_terms(self) -> frozenset[str]:
        return frozenset().union(*(sentence.terms for sentence in self.known))

    @cached_property
    def closest(self) -> tuple[ParsedSentence, ...]:
        """The quoted sentences that share most with the statement, or nearly."""
        shared = {sentence: self.overlap(sentence) for sentence in self.quoted}
        most = max(shared.values(), default=0)
        return tuple(sentence for sentence, count in shared.items() if count >= 0.75 * most)

    def overlap(self, sentence: ParsedSentence) -> int:
        values = {quantity.value for quantity in self.stated.quantities}
        figures = values.intersection(quantity.value for quantity in sentence.quantities)
        return len(self.stated.terms & sentence.terms) + 2 * len(figures)


def statement_with_quotes(statement: str, quotes: Sequence[Quote]) -> StatementWithQuotes:
    return StatementWithQuotes(
        parse_sentence(_LIST_NUMBER.sub("", statement)), tuple(dict.fromkeys(map(parse_quote, quotes)))
    )
