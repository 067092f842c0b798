"""Verifies a `brief`. Each finding becomes a quoted claim, and a hosted model's sentences go to the judge."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Evidence, Finding, Quote, Stance
from citeproof_contracts.stages import Gathered, Ledger
from citeproof_judgement.agreement import conflicts
from citeproof_judgement.answers.selection import has_answer
from citeproof_judgement.guard.sentence_checks import same_words
from citeproof_judgement.verdicts import build_claim
from citeproof_runtime.stages.job import Job
from citeproof_text import text_for_display
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.ledger import SUPPORTS_BY_CODE, as_evidence
from citeproof_verify.proposals import verify_proposed

_CONTRADICTS_BY_CODE = SUPPORTS_BY_CODE.replace(stance=Stance.CONTRADICTS)


async def verify(job: Job, dependencies: Dependencies) -> Ledger:
    gathered = job.result(Gathered)
    if not has_answer(gathered.findings):
        return Ledger()
    written = await verify_proposed(job, dependencies, gathered.proposed, gathered)
    # A writer's sentence that was not judged is removed, and its text may not be shown.
    unchecked = tuple(dict.fromkeys(note.replace(what="a written sentence") for note in written.unchecked))
    return written.replace(
        claims=await asyncio.to_thread(_decide_claims, job, gathered, written.claims), unchecked=unchecked
    )


def _decide_claims(job: Job, gathered: Gathered, written: Sequence[Claim]) -> tuple[Claim, ...]:
    """Decide each claim with the findings that contradict it included, so that a writer cannot hide a disagreement."""
    drafts = [(claim.ref, claim.statement, [*claim.evidence, *claim.voided], claim.unjudged) for claim in written]
    drafts += [
        (each.ref, text_for_display(each), _identical_quotes(each, gathered.findings), False)
        for each in gathered.findings
    ]
    return tuple(
        build_claim(
            statement,
            [*evidence, *_contradicting_evidence(statement, evidence, gathered.findings)],
            gathered.sources,
            ref=ref,
            min_sources=job.input.origins_needed,
            today=job.run.created_at.date(),
            unjudged=unjudged,
            question_ref=gathered.findings[0].question_ref,
        )
        for ref, statement, evidence, unjudged in drafts
    )


def _identical_quotes(finding: Finding, findings: Sequence[Finding]) -> list[Evidence]:
    """Return the finding, and the same words in other sources, as supporting evidence."""
    others = [each for each in findings if each.source_ref != finding.source_ref]
    return as_evidence(
        [finding, *(each for each in others if same_words(text_for_display(each), text_for_display(finding)))],
        SUPPORTS_BY_CODE,
    )


def _contradicting_evidence(statement: str, evidence: Sequence[Quote], findings: Sequence[Finding]) -> list[Evidence]:
    """Return the findings from other sources that contradict the statement.

    A cited source is skipped, since similar sentences in one source are about different things.
    """
    cited = {item.source_ref for item in evidence}
    others = (each for each in findings if evidence and each.source_ref not in cited)
    return as_evidence((each for each in others if conflicts(statement, each)), _CONTRADICTS_BY_CODE)
