"""Which labels count. A model can veto; it can never admit what code refuses."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from citeproof_contracts.evidence import Evidence, Stance
from citeproof_judgement.agreement import beside_the_point, disagreement
from citeproof_judgement.reasons import Reason


def reviewed(statement: str, evidence: Iterable[Evidence]) -> tuple[list[Evidence], list[list[Evidence]]]:
    """Each label for or against, best first, with `void` set; and the groups of quotes that support only together."""
    labels = sorted(
        {item.replace(origin=None, void=None) for item in evidence if item.stance is not Stance.NEUTRAL},
        key=lambda item: (-item.score, item.quote, item.start, item.source_ref, item.stance, item.judge),
    )
    voids = {item: _void(statement, item) for item in labels}
    supporting = [item for item in labels if item.stance is Stance.SUPPORTS]
    groups = _joint_support(statement, supporting, voids)
    voids.update((item, None) for group in groups for item in group)
    return [item.replace(void=voids[item] and str(voids[item])) for item in labels], groups


def _void(statement: str, item: Evidence) -> Reason | None:
    return disagreement(statement, [item]) if item.stance is Stance.SUPPORTS else beside_the_point(statement, item)


def _joint_support(
    statement: str, supporting: Sequence[Evidence], voids: dict[Evidence, Reason | None]
) -> list[list[Evidence]]:
    """A statement may rest on several sentences of one source or, failing all else, of several."""
    by_source = groupby(sorted(supporting, key=lambda item: item.source_ref), key=lambda item: item.source_ref)
    sources = [list(group) for _, group in by_source]
    partial = [group for group in sources if all(voids[item] for item in group)]
    groups = [group for group in partial if len(group) > 1 and not disagreement(statement, group)]
    if not groups and len(partial) == len(sources) > 1 and not disagreement(statement, supporting):
        return [list(supporting)]
    return groups
