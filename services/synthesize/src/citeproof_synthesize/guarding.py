"""The one way from a writer's sections to a manuscript."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Stance
from citeproof_contracts.report import Author, Section, Sentence, Unchecked
from citeproof_contracts.stages import Ledger, Manuscript
from citeproof_judgement.guard import guard, objection, supporting_quotes
from citeproof_judgement.judging.grounding import Grounding
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.tools import Tools


async def guarded(job: Job, tools: Tools, sections: Sequence[Section], ledger: Ledger) -> Manuscript:
    """What the guard keeps. Publish then drops the claims and sources that nothing cites, and numbers the rest."""
    hearings = await asyncio.to_thread(_hearings, sections, ledger.claims)
    rulings = dict(zip(hearings, await tools.judge.rulings(job, list(hearings.values())), strict=True))
    vetoes = {
        sentence
        for sentence, ruling in rulings.items()
        if not ruling.label or ruling.label.stance is not Stance.SUPPORTS
    }
    kept = await asyncio.to_thread(guard, sections, ledger.claims, ledger.sources, vetoes)
    # A sentence that could not be judged goes too, and the report says why without showing it.
    unjudged = sorted({ruling.reason for ruling in rulings.values() if not ruling.label})
    return Manuscript(
        sections=kept.sections,
        claims=ledger.claims,
        sources=ledger.sources,
        coverage=kept.coverage,
        removed=kept.removed,
        unchecked=tuple(Unchecked(what="a written sentence", reason=reason) for reason in unjudged),
    )


def _hearings(sections: Sequence[Section], claims: Sequence[Claim]) -> dict[Sentence, Grounding]:
    """A model's sentences that code would keep. One that is its claim, word for word, was judged with the claim."""
    by_ref = {claim.ref: claim for claim in claims}
    hearings = {}
    for sentence in (sentence for section in sections for sentence in section.sentences):
        if sentence.author is Author.MODEL and not objection(sentence, by_ref):
            cited = [by_ref[ref] for ref in sentence.claim_refs]
            if [claim.statement for claim in cited] != [sentence.text]:
                hearings[sentence] = Grounding(sentence.text, tuple(supporting_quotes(cited)))
    return hearings
