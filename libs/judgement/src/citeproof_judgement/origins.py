"""Group sources that are not independent of each other for one fact. In doubt, they count as one origin."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import regex

from citeproof_contracts.evidence import Quote, Source
from citeproof_judgement.agreement.parsed_sentence import parse_sentence
from citeproof_judgement.agreement.passages import parse_quote
from citeproof_judgement.source_credits import QuotedSource, credited_names, is_own_name, mentions_source, speakers
from citeproof_judgement.thresholds import COPIED_TRIGRAMS, NEAR_COPY

_TOKEN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+")
Trigrams = frozenset[tuple[str, str, str]]


@dataclass(frozen=True)
class _SourceFeatures:
    """The features of one source's quotes that are compared with another source's."""

    quoted: QuotedSource
    statement: str

    @cached_property
    def passages(self) -> list[Trigrams]:
        quotes = (passage.quote for passage in self.quoted.passages)
        return [_trigrams(f"{q.context.before}{q.quote}{q.context.after}") for q in quotes]

    @cached_property
    def credited_parties(self) -> set[tuple[str, ...]]:
        return set(credited_names(self.quoted, self.statement))

    @cached_property
    def third_parties(self) -> set[tuple[str, ...]]:
        """Speakers other than the statement's own subject: "Acme reported a loss" credits nobody."""
        subject = {word.plain for word in parse_sentence(self.statement).words}
        return {name for name in speakers(self.quoted) if not subject.issuperset(name)}

    @cached_property
    def names(self) -> set[tuple[str, ...]]:
        sentences = (s for passage in self.quoted.passages for s in (*passage.sentences, *passage.surroundings))
        return {tuple(word.plain for word in name) for sentence in sentences for name in sentence.names}


def origins_of(quotes: Sequence[Quote], sources: Mapping[str, Source], statement: str = "") -> dict[str, str]:
    """Map each quoted source's ref to its origin, which is named after the alphabetically first of its publishers."""
    by_source = defaultdict(list)
    for quote in quotes:
        by_source[quote.source_ref].append(parse_quote(quote))
    origins = {ref: sources[ref].publisher for ref in by_source}
    features = {
        ref: _SourceFeatures(QuotedSource(sources[ref], tuple(found)), statement) for ref, found in by_source.items()
    }
    for one, other in combinations(features, 2):
        if origins[one] != origins[other] and _are_dependent(features[one], features[other], statement):
            origins = merge_origins(origins, {origins[one], origins[other]})
    return origins


def merge_origins(origins: Mapping[str, str], same: set[str]) -> dict[str, str]:
    """Return `origins` with all the origins in `same` merged into one."""
    return {ref: min(same) if origin in same else origin for ref, origin in origins.items()}


def _are_dependent(one: _SourceFeatures, other: _SourceFeatures, statement: str) -> bool:
    in_statement = _trigrams(statement)
    copied = any(_is_near_copy(mine, theirs, in_statement) for mine in one.passages for theirs in other.passages)
    return copied or _credits(one, other) or _credits(other, one)


def _trigrams(text: str) -> Trigrams:
    words = _TOKEN.findall(text.casefold())
    return frozenset(zip(words, [*words[1:], ""], [*words[2:], "", ""], strict=False))


def _is_near_copy(one: Trigrams, other: Trigrams, in_statement: Trigrams) -> bool:
    """Return whether one passage largely copies the other.

    The statement's own trigrams are left out, because independent sources may state the fact in the same words.
    """
    if one <= other or other <= one:
        return True
    shared = len((one & other) - in_statement)
    return shared >= COPIED_TRIGRAMS or shared >= max(
        4, NEAR_COPY * min(len(one - in_statement), len(other - in_statement))
    )


def _credits(one: _SourceFeatures, other: _SourceFeatures) -> bool:
    """Return whether `one` credits `other`, or credits a third party that `other` names too."""
    return (
        mentions_source(one.quoted, other.quoted, one.statement)
        or any(is_own_name(other.quoted, name, one.statement) for name in one.credited_parties)
        or not one.third_parties.isdisjoint(other.names | other.third_parties)
    )
