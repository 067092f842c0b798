"""Decide which of a judge's labels count. A model can veto a quote, but cannot admit one that the rules refuse."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeGuard

from citeproof_contracts.evidence import FACTS, Evidence, Label, Quote, Stance
from citeproof_contracts.report import Unchecked
from citeproof_judgement.agreement import disagreement, doubt, why_cannot_contradict
from citeproof_judgement.reasons import Reason
from citeproof_judgement.thresholds import CONFIDENT_LABEL, GUARD_SUPPORT, OTHER_LANGUAGE_SUPPORT
from citeproof_text import text_for_model
from citeproof_text.language import is_english
from citeproof_text.terms import terms_of

SUPPORTS_BY_CODE = Label(stance=Stance.SUPPORTS, judge="code", score=1)
CONTRADICTS_BY_CODE = Label(stance=Stance.CONTRADICTS, judge="code", score=1)
_ABSENT = (Reason.FIGURE_NOT_IN_QUOTE, Reason.DATE_NOT_IN_QUOTE)

VoidReasons = dict[Evidence, Reason]


def as_evidence(quotes: Iterable[Quote], label: Label) -> list[Evidence]:
    """Return the quotes as evidence with the given label."""
    return [Evidence(**{name: getattr(quote, name) for name in Quote.model_fields}, **dict(label)) for quote in quotes]


def states_all(label: Label | Unchecked) -> TypeGuard[Label]:
    """Return whether a label is enough for the guard, which asks more of a quote than a check does."""
    return isinstance(label, Label) and label.stance is Stance.SUPPORTS and label.score >= GUARD_SUPPORT


def why_cannot_support(statement: str, quotes: Sequence[Quote], score: float) -> Reason | None:
    """Return why a supporting label with this score is void. A confident judge overrules a doubt about wording."""
    if reason := disagreement(statement, quotes) or (doubt(statement, quotes) if score < CONFIDENT_LABEL else None):
        return reason
    weak = score < OTHER_LANGUAGE_SUPPORT and not (is_english(statement) and all(is_english(q.quote) for q in quotes))
    return Reason.VETOED if weak else None


def review_labels(statement: str, evidence: Iterable[Evidence]) -> list[Evidence]:
    """Return the supporting and contradicting labels, best first, with `void` set on those that break a rule."""
    labels = sorted(
        dict.fromkeys(item.replace(origin=None, void=None) for item in evidence if item.stance is not Stance.NEUTRAL),
        key=lambda item: (-item.score, item.quote, item.start, item.source_ref, item.stance, item.judge),
    )
    against = [item for item in labels if item.stance is Stance.CONTRADICTS and item.judge != FACTS]
    voids = {item: reason for item in against if (reason := why_cannot_contradict(statement, item))}
    supporting = [item for item in labels if item.stance is Stance.SUPPORTS and item.judge != FACTS]
    # Repeat until nothing changes: publish checks the remaining labels again, so they must pass on their own.
    while failed := _review_supporting(statement, [item for item in supporting if item not in voids]):
        voids |= failed
    return [item.replace(void=str(voids[item])) if item in voids else item for item in labels]


def _review_supporting(statement: str, supporting: Sequence[Evidence]) -> VoidReasons:
    """Return the supporting labels to void. One source's quotes are checked together, and so are joint ones."""
    alone = {item: reason for item in supporting if (reason := disagreement(statement, [item]))}
    if instructions := {item: reason for item, reason in alone.items() if reason is Reason.INSTRUCTION}:
        return dict(instructions)
    groups = defaultdict(list)
    for item in supporting:
        groups[None if item.joint else item.source_ref].append(item)
    return {item: why for group in groups.values() for item, why in _voids_within(statement, group, alone).items()}


def _voids_within(statement: str, group: Sequence[Evidence], alone: VoidReasons) -> VoidReasons:
    """Return the labels to void among quotes that support the statement together.

    An irrelevant sentence breaks no rule, so the quotes are checked together first: it must not hide one that does.
    """
    if together := why_cannot_support(statement, group, max(item.score for item in group)):
        return dict.fromkeys(group, together)
    passing = [item for item in group if item not in alone]
    if not passing:
        return {}
    # A quote that only lacks the figure or the date stays if it has words of the statement that the others lack.
    missing = terms_of(statement).difference(*(terms_of(text_for_model(item)) for item in passing))
    return {
        item: alone[item]
        for item in group
        if item in alone and (alone[item] not in _ABSENT or missing.isdisjoint(terms_of(text_for_model(item))))
    }
