"""Decide which of a judge's labels count. A model can veto a quote, but cannot admit one that the rules refuse."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from citeproof_contracts.evidence import Evidence, Stance
from citeproof_judgement.agreement import disagreement, why_cannot_contradict
from citeproof_judgement.reasons import Reason

VoidReasons = dict[Evidence, Reason]


def review_labels(statement: str, evidence: Iterable[Evidence]) -> tuple[list[Evidence], bool]:
    """Check each supporting or contradicting label against the rules.

    Return the labels, best first, with `void` set on those that fail, and whether the sources support the statement
    only when read together.
    """
    labels = sorted(
        {item.replace(origin=None, void=None) for item in evidence if item.stance is not Stance.NEUTRAL},
        key=lambda item: (-item.score, item.quote, item.start, item.source_ref, item.stance, item.judge),
    )
    against = [item for item in labels if item.stance is Stance.CONTRADICTS]
    voids = {item: reason for item in against if (reason := why_cannot_contradict(statement, item))}
    supporting = [item for item in labels if item.stance is Stance.SUPPORTS]
    while True:
        # Repeat until nothing changes: publish checks the remaining labels again, so they must pass on their own.
        failed, jointly = _review_supporting(statement, supporting)
        if not failed:
            return [item.replace(void=str(voids[item])) if item in voids else item for item in labels], jointly
        voids |= failed
        supporting = [item for item in supporting if item not in failed]


def _review_supporting(statement: str, supporting: Sequence[Evidence]) -> tuple[VoidReasons, bool]:
    """Return the supporting labels to void, and whether the sources support the statement only together.

    A statement may rest on several sentences of one source or, as a last resort, of several sources.
    """
    alone = {item: reason for item in supporting if (reason := disagreement(statement, [item]))}
    if instructions := {item: reason for item, reason in alone.items() if reason is Reason.INSTRUCTION}:
        return dict(instructions), False
    by_source = defaultdict(list)
    for item in supporting:
        by_source[item.source_ref].append(item)
    voids: VoidReasons = {}
    for group in by_source.values():
        voids |= _voids_within(statement, group, alone)
    if len(by_source) > 1 and len(voids) == len(supporting) and not disagreement(statement, supporting):
        return {}, True
    return voids, False


def _voids_within(statement: str, group: Sequence[Evidence], alone: VoidReasons) -> VoidReasons:
    """Return the labels to void among one source's quotes.

    An irrelevant sentence breaks no rule, so the quotes are checked together first: it must not hide one that does.
    """
    if together := (disagreement(statement, group) if len(group) > 1 else alone.get(group[0])):
        return dict.fromkeys(group, together)
    if all(item in alone for item in group):
        return {}
    return {item: alone[item] for item in group if item in alone}
