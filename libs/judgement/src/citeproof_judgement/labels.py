"""Which labels count. A model can veto; it can never admit what code refuses."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from citeproof_contracts.evidence import Evidence, Stance
from citeproof_judgement.agreement import beside_the_point, disagreement
from citeproof_judgement.reasons import Reason

Voids = dict[Evidence, Reason]


def reviewed(statement: str, evidence: Iterable[Evidence]) -> tuple[list[Evidence], bool]:
    """Each label for or against, best first, with `void` set; and whether the sources support only together."""
    labels = sorted(
        {item.replace(origin=None, void=None) for item in evidence if item.stance is not Stance.NEUTRAL},
        key=lambda item: (-item.score, item.quote, item.start, item.source_ref, item.stance, item.judge),
    )
    against = [item for item in labels if item.stance is Stance.CONTRADICTS]
    voids = {item: reason for item in against if (reason := beside_the_point(statement, item))}
    supporting = [item for item in labels if item.stance is Stance.SUPPORTS]
    while True:
        # Publish reviews the survivors again, so they must stand without the others.
        lost, jointly = _review(statement, supporting)
        if not lost:
            return [item.replace(void=str(voids[item])) if item in voids else item for item in labels], jointly
        voids |= lost
        supporting = [item for item in supporting if item not in lost]


def _review(statement: str, supporting: Sequence[Evidence]) -> tuple[Voids, bool]:
    """A statement may rest on several sentences of one source or, failing all else, of several."""
    alone = {item: reason for item in supporting if (reason := disagreement(statement, [item]))}
    if planted := {item: reason for item, reason in alone.items() if reason is Reason.INSTRUCTION}:
        return dict(planted), False
    by_source = defaultdict(list)
    for item in supporting:
        by_source[item.source_ref].append(item)
    voids: Voids = {}
    for group in by_source.values():
        voids |= _voids_within(statement, group, alone)
    if len(by_source) > 1 and len(voids) == len(supporting) and not disagreement(statement, supporting):
        return {}, True
    return voids, False


def _voids_within(statement: str, group: Sequence[Evidence], alone: Voids) -> Voids:
    """A sentence that says nothing to the point breaks no rule, so it may not outvote its neighbour that does."""
    if together := (disagreement(statement, group) if len(group) > 1 else alone.get(group[0])):
        return dict.fromkeys(group, together)
    if all(item in alone for item in group):
        return {}
    return {item: alone[item] for item in group if item in alone}
