"""Which of a statement's cited quotes support it. The caller supplies the judge."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol, TypeVar

from citeproof_contracts.evidence import Evidence, Label, Quote, Stance
from citeproof_judgement.agreement import disagreement
from citeproof_judgement.judge.entailment import Grounding


class Labelled(Protocol):
    @property
    def label(self) -> Label | None: ...


Result = TypeVar("Result", bound=Labelled)


async def supporting_evidence(
    judge_all: Callable[[Sequence[Grounding]], Awaitable[Sequence[Result]]], statement: str, quotes: Sequence[Quote]
) -> tuple[list[Evidence], list[Result]]:
    """Judge the quotes together, and return the supporting evidence and the judge's result.

    A source counts as independent support only if it supports the whole statement by itself.
    """
    if not quotes:
        return [], []
    joint_request = Grounding(statement, tuple(quotes))
    (result,) = await judge_all([joint_request])
    joint_evidence = _labelled_quotes(joint_request, result)
    refs = dict.fromkeys(item.source_ref for item in joint_evidence)
    if len(refs) < 2:
        return joint_evidence, [result]
    requests_by_source = [
        Grounding(statement, tuple(quote for quote in quotes if quote.source_ref == ref)) for ref in refs
    ]
    results = await judge_all(requests_by_source)
    independent_evidence = [
        item for pair in zip(requests_by_source, results, strict=True) for item in _labelled_quotes(*pair)
    ]
    if independent_evidence:
        return independent_evidence, [result]
    # Check the quotes together. Checked alone, an irrelevant source would break no rule and outvote one that does.
    refused = await asyncio.to_thread(disagreement, statement, joint_evidence)
    return [] if refused else joint_evidence, [result]


def _labelled_quotes(request: Grounding, result: Labelled) -> list[Evidence]:
    label = result.label
    if not label or label.stance is not Stance.SUPPORTS:
        return []
    return [Evidence(**{**dict(quote), **dict(label)}) for quote in request.read]
