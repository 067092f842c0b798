"""A sentence taken apart: its words, clauses, names, figures and dates."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from citeproof_text.layout import Span
from citeproof_text.quantities import Period, Quantity, periods_in, quantities_in
from citeproof_text.vocabulary import is_dictionary_word, is_stop_word, normalize_word, term_of

_WORD = re.compile(r"(?:[A-Z]\.){2,5}|[^\W\d_][^\W_]*(?:['’][^\W\d_]{1,12})?")
_JOINT = re.compile(
    r"[;:(),](?!\d)|\s[-–—]{1,2}\s|—|\b(?:and|but|while|whilst|whereas|although|though|yet|which|who|because|after"
    r"|despite|unless|versus|against|compared|as(?= (?:[a-z]+ ){1,2}(?:[a-z]+ed|rose|fell|grew)\b))\b"
)
_WITHIN_NAME = re.compile(r"[ -]| (?:of|of the|de|van|von|&) ")
_TITLE = re.compile("mr|mrs|ms|dr|prof|sir|inc|ltd|llc|llp|plc|corp|co|gmbh|ag|sa|jr|sr")


class ParsedWord(NamedTuple):
    """`term` is empty for a word that carries no meaning of its own, or is part of a figure or a date."""

    written: str
    plain: str
    term: str
    start: int
    end: int


Name = tuple[ParsedWord, ...]


@dataclass(frozen=True)
class ParsedSentence:
    text: str
    day_first: bool | None = None

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        return quantities_in(self.text)

    @cached_property
    def periods(self) -> tuple[Period, ...]:
        return periods_in(self.text, self.day_first)

    @cached_property
    def _typed(self) -> bytearray:
        """Which characters belong to a figure or a date."""
        typed = bytearray(len(self.text) + 1)
        spans = [(q.start, q.end) for q in self.quantities] + [(p.start, p.end) for p in self.periods]
        for start, end in spans:
            typed[start:end] = b"\1" * (end - start)
        return typed

    @cached_property
    def words(self) -> tuple[ParsedWord, ...]:
        return tuple(self._word(match) for match in _WORD.finditer(self.text))

    def _word(self, match: re.Match[str]) -> ParsedWord:
        written = match[0].replace(".", "")
        bare = normalize_word(written)
        acronym = len(written) > 1 and written.isupper() and not self.text.isupper()
        idle = self._typed[match.start()] or (
            not acronym and (is_stop_word(bare) or len(bare) < 2 or bare.endswith("n't"))
        )
        return ParsedWord(written, bare, "" if idle else term_of(bare), *match.span())

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_in(self.words)

    @cached_property
    def _starts(self) -> list[int]:
        return [word.start for word in self.words]

    def between(self, start: int, end: int) -> tuple[ParsedWord, ...]:
        return self.words[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    @cached_property
    def cuts(self) -> list[int]:
        """Where clauses and the items of lists begin, and the end."""
        joints = (joint.start() for joint in _JOINT.finditer(self.text))
        return sorted({0, *(start for start in joints if not self._typed[start]), len(self.text)})

    @property
    def clauses(self) -> list[Span]:
        return list(pairwise(self.cuts))

    def clause_at(self, offset: int) -> Span:
        index = min(bisect_right(self.cuts, offset), len(self.cuts) - 1)
        return self.cuts[index - 1], self.cuts[index]

    @cached_property
    def names(self) -> tuple[Name, ...]:
        """Runs of capitalised words. A sentence's first word has a capital anyway, so it needs another sign."""
        runs: list[list[ParsedWord]] = []
        for word in self.words:
            if word.term and not word.written.islower() and word.written.lower() != word.written.upper():
                joined = runs and _WITHIN_NAME.fullmatch(self.text, runs[-1][-1].end, word.start)
                if joined and runs[-1][-1].written[-2:] not in ("'s", "’s"):
                    runs[-1].append(word)
                else:
                    runs.append([word])
        named = (self._without_opener(run) for run in runs)
        return tuple(filter(None, (tuple(word for word in run if not _TITLE.fullmatch(word.plain)) for run in named)))

    def _without_opener(self, run: list[ParsedWord]) -> list[ParsedWord]:
        first = run[0]
        lead = self.text[max(0, first.start - 4) : first.start].rstrip(" \"“'‘(*")
        opens = not lead or lead[-1] in ".:!?|\n\t-•"
        marked = not first.written[1:].islower() or not is_dictionary_word(first.plain)
        joined = len(run) > 1 and self.text[first.end : run[1].start] in (" ", "-", " & ")
        return run if marked or joined or not opens else run[1:]

    @cached_property
    def name_terms(self) -> frozenset[str]:
        return terms_in(word for name in self.names for word in name)


def terms_in(words: Iterable[ParsedWord]) -> frozenset[str]:
    return frozenset(word.term for word in words if word.term)


@lru_cache(maxsize=8192)
def parse_sentence(text: str, day_first: bool | None = None) -> ParsedSentence:
    return ParsedSentence(
        " ".join(text.replace("\xad", "").replace("**", "").split()), day_first if "/" in text else None
    )


def any_word(listed: str) -> re.Pattern[str]:
    """A pattern for whole words from alternatives that may be spread over lines."""
    alternatives = "|".join(line.strip() for line in listed.splitlines() if line.strip())
    return re.compile(rf"\b(?:{alternatives})(?!\w)", re.IGNORECASE)
