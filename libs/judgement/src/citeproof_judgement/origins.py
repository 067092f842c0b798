"""Which sources are not independent of each other for one fact. In doubt, they are one origin."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import regex

from citeproof_contracts.evidence import Quote, Source
from citeproof_judgement.agreement.passages import passage_of
from citeproof_judgement.agreement.wording import wording_of
from citeproof_judgement.credits import Witness, credited, is_named, mentions, speakers
from citeproof_judgement.thresholds import COPIED_TRIPLES, NEAR_COPY

_TOKEN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+")
Triples = frozenset[tuple[str, str, str]]


@dataclass(frozen=True)
class _Testimony:
    witness: Witness
    statement: str

    @cached_property
    def passages(self) -> list[Triples]:
        quotes = (passage.quote for passage in self.witness.passages)
        return [_triples(f"{q.context.before}{q.quote}{q.context.after}") for q in quotes]

    @cached_property
    def credited(self) -> set[tuple[str, ...]]:
        return set(credited(self.witness, self.statement))

    @cached_property
    def third_parties(self) -> set[tuple[str, ...]]:
        """Speakers other than the statement's own subject: "Acme reported a loss" credits nobody."""
        subject = {word.plain for word in wording_of(self.statement).words}
        return {name for name in speakers(self.witness) if not subject.issuperset(name)}

    @cached_property
    def names(self) -> set[tuple[str, ...]]:
        sentences = (s for passage in self.witness.passages for s in (*passage.sentences, *passage.surroundings))
        return {tuple(word.plain for word in name) for sentence in sentences for name in sentence.names}


def origins_of(quotes: Sequence[Quote], sources: Mapping[str, Source], statement: str = "") -> dict[str, str]:
    """The origin of each quoted source, named after the first of its publishers."""
    by_source = defaultdict(list)
    for quote in quotes:
        by_source[quote.source_ref].append(passage_of(quote))
    origins = {ref: sources[ref].publisher for ref in by_source}
    testimonies = {ref: _Testimony(Witness(sources[ref], tuple(found)), statement) for ref, found in by_source.items()}
    for one, other in combinations(testimonies, 2):
        if origins[one] != origins[other] and _dependent(testimonies[one], testimonies[other], statement):
            origins = merged(origins, {origins[one], origins[other]})
    return origins


def merged(origins: Mapping[str, str], same: set[str]) -> dict[str, str]:
    return {ref: min(same) if origin in same else origin for ref, origin in origins.items()}


def _dependent(one: _Testimony, other: _Testimony, statement: str) -> bool:
    said = _triples(statement)
    copied = any(_near_copy(mine, theirs, said) for mine in one.passages for theirs in other.passages)
    return copied or _credits(one, other) or _credits(other, one)


def _triples(text: str) -> Triples:
    words = _TOKEN.findall(text.casefold())
    return frozenset(zip(words, [*words[1:], ""], [*words[2:], "", ""], strict=False))


def _near_copy(one: Triples, other: Triples, said: Triples) -> bool:
    """Independent sources may well state the fact in the same words, so those prove little."""
    if one <= other or other <= one:
        return True
    shared = len((one & other) - said)
    return shared >= COPIED_TRIPLES or shared >= max(4, NEAR_COPY * min(len(one - said), len(other - said)))


def _credits(one: _Testimony, other: _Testimony) -> bool:
    """The other is the one credited, or speaks of the same informant."""
    return (
        mentions(one.witness, other.witness, one.statement)
        or any(is_named(other.witness, name, one.statement) for name in one.credited)
        or not one.third_parties.isdisjoint(other.names | other.third_parties)
    )
