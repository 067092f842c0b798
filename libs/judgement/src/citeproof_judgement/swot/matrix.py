"""From the drafts that the guard kept to numbered items, TOWS strategies and the report's sections."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from citeproof_contracts.items import Decided, Item, Quadrant, Strategy, Tows
from citeproof_contracts.report import Author, Section, Sentence
from citeproof_judgement.measuring.wording import opening
from citeproof_judgement.swot.decisions import basis_of, evidence_hash, inherited
from citeproof_judgement.swot.items import CONFIDENCES, Draft, Facts, footing, weight

_STRATEGIES = {
    Tows.SO: "Use {inner} to make the most of {outer}: {outer_advice}.",
    Tows.ST: "Lean on {inner} in the face of {outer}: {outer_advice}.",
    Tows.WO: "To make the most of {outer}, first {inner_advice}.",
    Tows.WT: "With {outer} to face, deal with {inner} first: {inner_advice}.",
}
_MOST_STRATEGIES = 8
_LEADS = {
    Quadrant.STRENGTHS: "Main strength",
    Quadrant.WEAKNESSES: "Main weakness",
    Quadrant.OPPORTUNITIES: "Main opportunity",
    Quadrant.THREATS: "Main threat",
}


class Entry(NamedTuple):
    """An item with its draft, and its sentence followed by the other side of a contested claim."""

    item: Item
    draft: Draft
    sentences: tuple[Sentence, ...]
    theme: str


class Pairing(NamedTuple):
    tows: Tows
    inner: Draft
    outer: Draft


def entries_of(
    kept: Iterable[tuple[Draft, tuple[Sentence, ...]]], facts: Facts, decisions: Sequence[Decided]
) -> list[Entry]:
    """The admissible ones, each quadrant's weightiest first. One that adds no claim to its quadrant is left out."""
    taken: set[tuple[Quadrant, str]] = set()
    standing = []
    for draft, sentences in kept:
        claims = {(draft.quadrant, ref) for ref in draft.sentence.claim_refs}
        if sentences and (words := footing(draft, facts)) and not claims <= taken:
            taken |= claims
            standing.append((draft, sentences, words))
    standing.sort(key=lambda each: weight(each[0], facts), reverse=True)
    entries = []
    for quadrant in Quadrant:
        own = (each for each in standing if each[0].quadrant is quadrant)
        for number, (draft, sentences, words) in enumerate(own, 1):
            basis = basis_of(facts.cited(draft), facts.signals)
            item = Item(
                ref=f"{quadrant.letter}{number}",
                quadrant=quadrant,
                title=words.title,
                text=sentences[0].text,
                claim_refs=draft.sentence.claim_refs,
                comparator=draft.comparator,
                confidence=facts.confidence(draft),
                advice=f"{opening(words.advice)}.",
                evidence_hash=evidence_hash(quadrant, basis),
                basis=basis,
            )
            entries.append(Entry(inherited(item, decisions), draft, sentences, words.theme))
    return entries


def strategies_of(entries: Sequence[Entry], proposed: Iterable[Pairing] = ()) -> list[Strategy]:
    """The proposed ones that join surviving items of the quadrants that they name, then code's for other types."""
    live = {entry.draft: entry for entry in entries if not entry.item.dismissed}
    pairs = [
        (tows, live[inner], live[outer])
        for tows, inner, outer in dict.fromkeys(proposed)
        if inner in live and outer in live and inner.quadrant.letter + outer.quadrant.letter == tows
    ][:_MOST_STRATEGIES]
    for tows in set(Tows) - {tows for tows, _, _ in pairs}:
        possible = list(
            product(*([each for each in live.values() if each.item.quadrant.letter == letter] for letter in tows))
        )
        alike = [(inner, outer) for inner, outer in possible if inner.theme and inner.theme == outer.theme]
        pairs += [(tows, inner, outer) for inner, outer in (alike or possible)[:1]]
    return [_strategy(tows, inner.item, outer.item) for tows, inner, outer in sorted(pairs, key=lambda pair: pair[0])]


def _within(text: str) -> str:
    return text[:1].lower() + text[1:].removesuffix(".")


def _named(item: Item) -> str:
    return f"{_within(item.title)} ({item.ref})"


def _strategy(tows: Tows, inner: Item, outer: Item) -> Strategy:
    """Code words it, since nothing could be quoted for what a model might assert in passing."""
    advice = {"inner_advice": _within(inner.advice), "outer_advice": _within(outer.advice)}
    return Strategy(
        tows=tows,
        item_refs=(inner.ref, outer.ref),
        text=_STRATEGIES[tows].format(inner=_named(inner), outer=_named(outer), **advice),
        confidence=min(inner.confidence, outer.confidence, key=CONFIDENCES.index),
    )


def _by_code(text: str, *entries: Entry) -> Sentence:
    refs = dict.fromkeys(ref for entry in entries for ref in entry.item.claim_refs)
    flags = dict.fromkeys(flag for entry in entries for flag in entry.sentences[0].flags)
    return Sentence(text=text, claim_refs=tuple(refs), author=Author.CODE, flags=tuple(flags))


def _summary(entries: Sequence[Entry]) -> Iterator[Sentence]:
    for quadrant, lead in _LEADS.items():
        if first := next((entry for entry in entries if entry.item.quadrant is quadrant), None):
            advice = "" if quadrant.favourable else f" Next step: {_within(first.item.advice)}."
            yield _by_code(f"{lead}: {_named(first.item)}.{advice}", first)
    if not entries:
        yield _by_code("Nothing stands out in what could be measured.")


def sections_of(entries: Sequence[Entry], strategies: Sequence[Strategy]) -> list[Section]:
    live, by_ref = (
        [entry for entry in entries if not entry.item.dismissed],
        {entry.item.ref: entry for entry in entries},
    )

    def sentences(own: Iterable[Entry]) -> tuple[Sentence, ...]:
        return tuple(dict.fromkeys(sentence for entry in own for sentence in entry.sentences))

    plans = (_by_code(strategy.text, *(by_ref[ref] for ref in strategy.item_refs)) for strategy in strategies)
    return [
        Section(key="summary", sentences=tuple(_summary(live))),
        *(
            Section(key=key, sentences=sentences(each for each in live if each.item.quadrant is key))
            for key in Quadrant
        ),
        Section(key="strategies", sentences=tuple(plans)),
        Section(key="dismissed", sentences=sentences(entry for entry in entries if entry.item.dismissed)),
    ]
