"""Verifying claims that a model or a rule drew from findings."""

import asyncio
from collections.abc import Sequence
from functools import partial

from citeproof_contracts.evidence import Evidence, Quote, Source, Stance
from citeproof_contracts.stages import Gathered, Ledger, ProposedClaim
from citeproof_judgement.agreement import disagreement
from citeproof_judgement.judging.grounding import Grounding
from citeproof_judgement.verdicts import settle
from citeproof_models.judge import Ruling
from citeproof_runtime.stages.job import Job
from citeproof_verify.ledger import entered, labelled, not_judged
from citeproof_verify.tools import Tools


async def verify_proposed(
    job: Job, tools: Tools, proposed: Sequence[ProposedClaim], gathered: Gathered, *, prefix: str = "c"
) -> Ledger:
    """Claims `c1`, `c2`… by their place in `proposed`. One that names a finding which the run lacks is dropped."""
    findings = {finding.ref: finding for finding in gathered.findings}
    entries = {
        f"{prefix}{number}": partial(
            _verified,
            job,
            tools,
            f"{prefix}{number}",
            claim,
            [findings[r] for r in claim.finding_refs],
            gathered.sources,
        )
        for number, claim in enumerate(proposed, 1)
        if all(ref in findings for ref in claim.finding_refs)
    }
    return await entered(job, entries, gathered.sources)


async def _verified(
    job: Job, tools: Tools, ref: str, proposed: ProposedClaim, quotes: Sequence[Quote], sources: Sequence[Source]
) -> Ledger:
    evidence, rulings = await support(job, tools, proposed.statement, quotes)
    unchecked = not_judged(proposed.statement, rulings)
    claim = await asyncio.to_thread(
        settle,
        proposed.statement,
        evidence,
        sources,
        ref=ref,
        min_sources=job.input.origins_needed,
        today=job.run.created_at.date(),
        unjudged=bool(unchecked),
        question_ref=proposed.question_ref,
        figure=proposed.figure,
        ceiling=proposed.ceiling,
    )
    return Ledger(claims=(claim,), unchecked=unchecked)


async def support(
    job: Job, tools: Tools, statement: str, quotes: Sequence[Quote]
) -> tuple[list[Evidence], list[Ruling]]:
    """The quotes are read together. A source counts as a witness of its own only if it says it all by itself."""
    if not quotes:
        return [], []
    together = Grounding(statement, tuple(quotes))
    (ruling,) = await tools.judge.rulings(job, [together])
    jointly = _supporting(together, ruling)
    refs = dict.fromkeys(item.source_ref for item in jointly)
    if len(refs) < 2:
        return jointly, [ruling]
    apart = [Grounding(statement, tuple(quote for quote in quotes if quote.source_ref == ref)) for ref in refs]
    rulings = await tools.judge.rulings(job, apart)
    alone = [item for pair in zip(apart, rulings, strict=True) for item in _supporting(*pair)]
    if alone:
        return alone, [ruling]
    # Left to itself, a source that is beside the point would break no rule, and outvote the one that does.
    refused = await asyncio.to_thread(disagreement, statement, jointly)
    return [] if refused else jointly, [ruling]


def _supporting(hearing: Grounding, ruling: Ruling) -> list[Evidence]:
    label = ruling.label
    return labelled(hearing.read, label) if label and label.stance is Stance.SUPPORTS else []
