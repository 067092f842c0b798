"""Turns the drafts that the guard kept into numbered items, TOWS strategies and report sections."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import dropwhile, product, takewhile
from typing import NamedTuple

from citeproof_contracts.items import Item, Quadrant, StoredDecision, Strategy, Tows
from citeproof_contracts.report import Author, Report, Section, Sentence
from citeproof_market.signals.formatting import upper_first
from citeproof_market.swot.decisions import evidence_basis, evidence_hash, with_inherited_decision
from citeproof_market.swot.items import CONFIDENCES, ItemDraft, SupportedClaims, admissible_wording, item_priority

DISMISSED = "dismissed"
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


class MatrixEntry(NamedTuple):
    """An item with its draft and its sentences: its own, then the other side of any contested claim."""

    item: Item
    draft: ItemDraft
    sentences: tuple[Sentence, ...]


class Pairing(NamedTuple):
    """A proposed strategy: its TOWS type, an internal item and an external item."""

    tows: Tows
    inner: ItemDraft
    outer: ItemDraft


def build_entries(
    kept: Iterable[tuple[ItemDraft, tuple[Sentence, ...]]],
    supported_claims: SupportedClaims,
    decisions: Sequence[StoredDecision],
) -> list[MatrixEntry]:
    """Number the admissible drafts, each quadrant's highest priority first.

    A draft that adds no new claim to its quadrant is left out.
    """
    taken: set[tuple[Quadrant, str]] = set()
    admissible = []
    for draft, sentences in kept:
        claims = {(draft.quadrant, ref) for ref in draft.sentence.claim_refs}
        if sentences and (wording := admissible_wording(draft, supported_claims)) and not claims <= taken:
            taken |= claims
            admissible.append((draft, sentences, wording))
    admissible.sort(key=lambda each: item_priority(each[0], supported_claims), reverse=True)
    entries = []
    for quadrant in Quadrant:
        own = (each for each in admissible if each[0].quadrant is quadrant)
        for number, (draft, sentences, wording) in enumerate(own, 1):
            basis = evidence_basis(supported_claims.cited(draft), supported_claims.signals)
            item = Item(
                ref=f"{quadrant.letter}{number}",
                quadrant=quadrant,
                title=wording.title,
                text=sentences[0].text,
                claim_refs=draft.sentence.claim_refs,
                comparator=draft.comparator,
                confidence=supported_claims.confidence(draft),
                advice=f"{upper_first(wording.advice)}.",
                evidence_hash=evidence_hash(quadrant, basis),
                basis=basis,
                theme=wording.theme,
            )
            entries.append(MatrixEntry(with_inherited_decision(item, decisions), draft, sentences))
    return entries


def build_strategies(entries: Sequence[MatrixEntry], proposed: Iterable[Pairing] = ()) -> list[Strategy]:
    """Return the valid proposed strategies, plus one chosen by code for each missing TOWS type where possible.

    A proposal is valid if both its items were kept, are not dismissed and are in the quadrants that its type names.
    """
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
        alike = [
            (inner, outer) for inner, outer in possible if inner.item.theme and inner.item.theme == outer.item.theme
        ]
        pairs += [(tows, inner, outer) for inner, outer in (alike or possible)[:1]]
    return [_strategy(tows, inner.item, outer.item) for tows, inner, outer in sorted(pairs, key=lambda pair: pair[0])]


def _as_clause(text: str) -> str:
    return text[:1].lower() + text[1:].removesuffix(".")


def _item_label(item: Item) -> str:
    return f"{_as_clause(item.title)} ({item.ref})"


def _strategy(tows: Tows, inner: Item, outer: Item) -> Strategy:
    """Word a strategy from a template. A model's wording could assert things that no quote supports."""
    advice = {"inner_advice": _as_clause(inner.advice), "outer_advice": _as_clause(outer.advice)}
    return Strategy(
        tows=tows,
        item_refs=(inner.ref, outer.ref),
        text=_STRATEGIES[tows].format(inner=_item_label(inner), outer=_item_label(outer), **advice),
        confidence=min(inner.confidence, outer.confidence, key=CONFIDENCES.index),
    )


def _code_sentence(text: str, *entries: MatrixEntry) -> Sentence:
    refs = dict.fromkeys(ref for entry in entries for ref in entry.item.claim_refs)
    flags = dict.fromkeys(flag for entry in entries for flag in entry.sentences[0].flags)
    return Sentence(text=text, claim_refs=tuple(refs), author=Author.CODE, flags=tuple(flags))


def _summary(entries: Sequence[MatrixEntry], dismissed: int) -> Iterator[Sentence]:
    for quadrant, lead in _LEADS.items():
        if first := next((entry for entry in entries if entry.item.quadrant is quadrant), None):
            advice = "" if quadrant.favourable else f" Next step: {_as_clause(first.item.advice)}."
            yield _code_sentence(f"{lead}: {_item_label(first.item)}.{advice}", first)
    if dismissed:
        count = f"{dismissed} items are" if dismissed > 1 else "One item is"
        yield _code_sentence(f"{count} dismissed{'' if entries else ', and nothing else stands out'}.")
    elif not entries:
        yield _code_sentence("Nothing stands out in what could be measured.")


def build_sections(entries: Sequence[MatrixEntry], strategies: Sequence[Strategy]) -> list[Section]:
    """Return the summary, the four quadrants, the strategies and the dismissed items as sections."""
    live = [entry for entry in entries if not entry.item.dismissed]
    return _sections(live, [entry for entry in entries if entry.item.dismissed], strategies)


def _sections(
    live: Sequence[MatrixEntry], dismissed: Sequence[MatrixEntry], strategies: Sequence[Strategy]
) -> list[Section]:
    by_ref = {entry.item.ref: entry for entry in live}

    def sentences(own: Iterable[MatrixEntry]) -> tuple[Sentence, ...]:
        return tuple(dict.fromkeys(sentence for entry in own for sentence in entry.sentences))

    plans = (_code_sentence(strategy.text, *(by_ref[ref] for ref in strategy.item_refs)) for strategy in strategies)
    return [
        Section(key="summary", sentences=tuple(_summary(live, len(dismissed)))),
        *(
            Section(key=key, sentences=sentences(each for each in live if each.item.quadrant is key))
            for key in Quadrant
        ),
        Section(key="strategies", sentences=tuple(plans)),
        Section(key=DISMISSED, sentences=sentences(dismissed)),
    ]


def with_items(report: Report, items: Sequence[Item]) -> Report:
    """Return a published SWOT as it stands today, given its `items` with their current decisions.

    An item that has since been dismissed leaves the summary, its quadrant and the strategies. A reopened one returns.
    """
    dismissed = {item.ref for item in items if item.dismissed}
    return with_dismissed(report, dismissed).replace(items=tuple(items))


def with_dismissed(report: Report, refs: Collection[str]) -> Report:
    """Return the report with its sections and strategies laid out as if exactly these items were dismissed."""
    if all(item.dismissed == (item.ref in refs) for item in report.items):
        return report
    entries = {item.ref: _published_entry(item, report) for item in report.items}
    live = [entry._replace(item=entry.item.replace(decision=None)) for ref, entry in entries.items() if ref not in refs]
    pairings = (Pairing(each.tows, *(entries[ref].draft for ref in each.item_refs)) for each in report.strategies)
    strategies = build_strategies(live, pairings)
    rebuilt = {
        each.key: each for each in _sections(live, [each for ref, each in entries.items() if ref in refs], strategies)
    }
    sections = tuple(rebuilt.get(section.key, section) for section in report.sections)
    return report.replace(sections=sections, strategies=tuple(strategies))


def _published_entry(item: Item, report: Report) -> MatrixEntry:
    """Recover an item's entry: its sentence, and those that follow it up to the next item's."""
    key, texts = DISMISSED if item.dismissed else item.quadrant, {each.text for each in report.items}
    listed = (sentence for section in report.sections if section.key == key for sentence in section.sentences)
    own, *rest = dropwhile(lambda sentence: sentence.text != item.text, listed)
    other_side = takewhile(lambda sentence: sentence.text not in texts, rest)
    return MatrixEntry(item, ItemDraft(item.quadrant, own, item.comparator), (own, *other_side))
