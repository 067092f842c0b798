"""Builds a manuscript from written sections. Every run kind does so here, so that all of them pass the guard."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Stance
from citeproof_contracts.report import Author, Section, Sentence, Unchecked
from citeproof_contracts.stages import Ledger, SynthesisResult
from citeproof_judgement.guard import guard, removal_reason, supporting_quotes
from citeproof_judgement.judge.entailment import Grounding
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies


async def guard_sections(
    job: Job, dependencies: Dependencies, sections: Sequence[Section], ledger: Ledger
) -> SynthesisResult:
    """Return a manuscript of the sentences that the guard keeps.

    The publish service later drops the claims and sources that nothing cites, and numbers the rest.
    """
    requests = await asyncio.to_thread(_judge_requests, sections, ledger.claims)
    results = dict(zip(requests, await dependencies.judge.judge_all(job, list(requests.values())), strict=True))
    vetoes = {
        sentence
        for sentence, result in results.items()
        if not result.label or result.label.stance is not Stance.SUPPORTS
    }
    kept = await asyncio.to_thread(guard, sections, ledger.claims, ledger.sources, vetoes)
    # A sentence that could not be judged is removed too, and the report says why without showing it.
    unjudged = sorted({result.reason for result in results.values() if not result.label})
    return SynthesisResult(
        sections=kept.sections,
        claims=ledger.claims,
        sources=ledger.sources,
        coverage=kept.coverage,
        removed=kept.removed,
        unchecked=tuple(Unchecked(what="a written sentence", reason=reason) for reason in unjudged),
    )


def _judge_requests(sections: Sequence[Section], claims: Sequence[Claim]) -> dict[Sentence, Grounding]:
    """Return a judge request for each model-written sentence that passes the guard's rules.

    A sentence that repeats its claim word for word is skipped, since it was judged with the claim.
    """
    by_ref = {claim.ref: claim for claim in claims}
    requests = {}
    for sentence in (sentence for section in sections for sentence in section.sentences):
        if sentence.author is Author.MODEL and not removal_reason(sentence, by_ref):
            cited = [by_ref[ref] for ref in sentence.claim_refs]
            if [claim.statement for claim in cited] != [sentence.text]:
                requests[sentence] = Grounding(sentence.text, tuple(supporting_quotes(cited)))
    return requests
