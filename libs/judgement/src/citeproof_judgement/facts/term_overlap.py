"""Which of a target's terms a fact has, and which of the fact's terms the statement has."""

from collections.abc import Iterable
from dataclasses import dataclass

from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.glossary import BASES, QUALIFIERS, WHOLE
from citeproof_judgement.facts.setting import entity_terms, spelled_out
from citeproof_judgement.facts.statements import Target
from citeproof_judgement.facts.terms import NAME_WEIGHT, Terms, abbreviations_in, names_among
from citeproof_text.vocabulary import term_set

# How much a term of the statement counts as found, by where the fact has it.
_IN_LABEL, _BESIDE_LABEL, _IN_CAPTION, _IN_SENTENCE, _DISTANT = 1.0, 0.9, 0.8, 0.65, 0.5
# How much a term of the fact counts as named, by where the statement has it.
_IN_SAME_CLAUSE, _ELSEWHERE = 0.9, 0.6
# A term that the figure only shares with the rest of its sentence weighs this much.
_SHARED = 0.4
# Names that begin with this many of the same letters are the same, and no abbreviation is longer.
_PREFIX = 5
_ADJUSTED = term_set("nongaap constantcurrency organic")


@dataclass(frozen=True, slots=True)
class Overlap:
    """`found` is the share of the target's terms that the fact has, and `named` the share of the fact's that are said.

    `on_topic` is how much of the draft's heading the fact has. `has_part_label` says that the measure fits, but the
    row or the column is one that the statement does not name.
    """

    has_terms: bool
    found: float
    named: float
    on_topic: float
    has_part_label: bool
    missing_names: set[str]
    missing_qualifiers: set[str]
    extra_qualifiers: frozenset[str]


def overlap_of(target: Target, fact: Fact) -> Overlap:
    entity, topic = entity_terms(fact.quote.context.profile), target.statement.topic
    wanted = {term: weight * _SHARED for term, weight in target.shared.items()} | dict(target.label)
    wanted = {term: weight for term, weight in wanted.items() if term not in entity and term != WHOLE}
    credits = {term: _credit(term, weight, fact, target) for term, weight in wanted.items()}
    found = sum(wanted[term] * credit for term, credit in credits.items()) / max(sum(wanted.values()), 0.6)
    shares = [_share_named(labels, target, fact) for labels in fact.labels]
    named = min(shares) * 0.4 + sum(shares) / len(shares) * 0.6
    on_topic = [
        weight
        for term, weight in topic.items()
        if term not in entity
        and term != WHOLE
        and (term in fact.figure.label or term in fact.part or term in fact.nearby)
    ]
    has_unnamed_label = any(
        share < 0.1 and sum(labels.values()) >= 1 and WHOLE not in labels
        for labels, share in zip(fact.labels, shares, strict=True)
    )
    return Overlap(
        has_terms=bool(wanted),
        found=found,
        # A sentence has more words around a figure than a statement would repeat.
        named=named if fact.in_table else 0.3 + 0.7 * named,
        on_topic=min(1, sum(on_topic)),
        has_part_label=fact.in_table and found > 0.75 and has_unnamed_label,
        missing_names={term for term in names_among(target.label) if credits.get(term, 1) == 0},
        missing_qualifiers={
            term for term in QUALIFIERS.intersection(target.label) if credits.get(term, 1) < _IN_CAPTION
        },
        extra_qualifiers=_extra_qualifiers(target, fact),
    )


def is_among(term: str, terms: Iterable[str]) -> bool:
    """Return whether a name is among the terms in any form: "Canadian" is among "Canada"."""
    stem = term[:_PREFIX]
    return any(
        other in (term, f"{term}n") or term == f"{other}n" or (len(stem) == _PREFIX and other.startswith(stem))
        for other in terms
    )


def _extra_qualifiers(target: Target, fact: Fact) -> frozenset[str]:
    own = QUALIFIERS.intersection([*fact.figure.label, *BASES.intersection(fact.group)])
    unsaid = own.difference(target.said, target.statement.topic)
    unsaid -= _implied_qualifiers(target)
    return unsaid - {"netprofit"} if _is_unqualified(target) else unsaid


def _implied_qualifiers(target: Target) -> frozenset[str]:
    """A figure that excludes something is an adjusted one."""
    return _ADJUSTED if "exclud" in target.statement.terms or "exclud" in target.statement.topic else frozenset()


def _is_unqualified(target: Target) -> bool:
    """Profit with no qualifier is net profit."""
    return QUALIFIERS.isdisjoint(target.label.keys() - {"pershar"})


def _credit(term: str, weight: float, fact: Fact, target: Target) -> float:
    label, is_number = fact.figure.label, term[0] == "#"
    if term in label or term in fact.part or _is_abbreviated(term, fact, target):
        return _IN_LABEL
    if term == "exclud" and not _ADJUSTED.isdisjoint(label):
        return _IN_LABEL
    is_name = weight >= NAME_WEIGHT and not is_number
    if term in fact.figure.shared or term in fact.group or (is_name and is_among(term, [*label, *fact.part])):
        return _BESIDE_LABEL
    if is_number and any(other[0] == "#" for other in label):
        # A number names a row or a column, so another one in the label rules this out.
        return 0
    if term in fact.nearby:
        return _IN_CAPTION if fact.in_table else _IN_SENTENCE
    return _DISTANT if term in fact.distant else 0


def _is_abbreviated(term: str, fact: Fact, target: Target) -> bool:
    """Return whether the fact abbreviates the term, or the term abbreviates the fact's words."""
    tables = (target.statement.abbreviations, spelled_out(fact.quote.context.abbreviations))
    if any(term in table.get(other, ()) for table in tables for other in fact.figure.label):
        return True
    return len(term) <= _PREFIX and term in abbreviations_in(fact.description)


def _share_named(labels: Terms, target: Target, fact: Fact) -> float:
    entity = entity_terms(fact.quote.context.profile)
    own = {term: weight for term, weight in labels.items() if term != WHOLE and term not in entity}
    abbreviated = abbreviations_in(fact.description)
    same = {term for short, terms in abbreviated.items() if short in target.label for term in terms}
    defined = spelled_out(fact.quote.context.abbreviations).items()
    same.update(short for short, terms in defined if 2 * len(terms & target.label.keys()) >= len(terms) > 0)
    named = sum(weight * (1 if term in same else _how_named(term, target)) for term, weight in own.items())
    # A label of only weak words can be neither right nor wrong.
    slack = max(0.0, 1 - sum(own.values()))
    return (named + slack) / (sum(own.values()) + slack)


def _how_named(term: str, target: Target) -> float:
    statement = target.statement
    if term in target.label or term in statement.abbreviations or term in _implied_qualifiers(target):
        return _IN_LABEL
    if term == "netprofit" and "profit" in target.label and _is_unqualified(target):
        return _IN_LABEL
    if term in target.excluded:
        return 0
    if (
        term in target.shared
        or term in statement.topic
        or (term[0] != "#" and is_among(term, names_among(target.label)))
    ):
        return _IN_SAME_CLAUSE
    return _ELSEWHERE if term in statement.terms or term in statement.surrounding_terms else 0
