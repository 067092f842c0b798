"""Builds a manuscript from written sections. Every run kind does so here, so that all of them pass the guard."""

import asyncio
from collections.abc import Sequence
from functools import partial

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Quote
from citeproof_contracts.report import Author, Section, Sentence, Unchecked
from citeproof_contracts.stages import Ledger, SynthesisResult
from citeproof_judgement.decision import veto_sentences
from citeproof_judgement.guard import guard, removal_reason, supporting_quotes
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies


async def guard_sections(
    job: Job, dependencies: Dependencies, sections: Sequence[Section], ledger: Ledger
) -> SynthesisResult:
    """Return a manuscript of the sentences that the guard keeps.

    The publish service later drops the claims and sources that nothing cites, and numbers the rest.
    """
    cited = await asyncio.to_thread(_sentences_to_judge, sections, ledger.claims)
    vetoes, unjudged = await veto_sentences(cited, partial(dependencies.judge.label_pairs, job))
    kept = await asyncio.to_thread(guard, sections, ledger.claims, ledger.sources, vetoes)
    return SynthesisResult(
        sections=kept.sections,
        claims=ledger.claims,
        sources=ledger.sources,
        coverage=kept.coverage,
        removed=kept.removed,
        # A sentence that could not be judged is removed too, and the report says why without showing it.
        unchecked=tuple(Unchecked(what="a written sentence", reason=reason) for reason in unjudged),
    )


def _sentences_to_judge(sections: Sequence[Section], claims: Sequence[Claim]) -> dict[Sentence, Sequence[Quote]]:
    """Return each model-written sentence that passes the guard's rules, with the quotes that it cites.

    A sentence that repeats its claim word for word is skipped, since it was judged with the claim.
    """
    by_ref = {claim.ref: claim for claim in claims}
    quotes: dict[Sentence, Sequence[Quote]] = {}
    for sentence in (sentence for section in sections for sentence in section.sentences):
        if sentence.author is Author.MODEL and not removal_reason(sentence, by_ref):
            cited = [by_ref[ref] for ref in sentence.claim_refs]
            if [claim.statement for claim in cited] != [sentence.text]:
                quotes[sentence] = supporting_quotes(cited)
    return quotes
