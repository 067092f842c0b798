"""Verifies a `brief`. Each finding becomes a quoted claim, and a hosted model's sentences go to the judge."""

import asyncio
from collections.abc import Sequence

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Evidence, Finding, Quote, Stance
from citeproof_contracts.stages import Gathered, Ledger
from citeproof_judgement.agreement import conflicts
from citeproof_judgement.answering.selection import answers
from citeproof_judgement.guard.objections import same_words
from citeproof_judgement.text import shown
from citeproof_judgement.verdicts import settle
from citeproof_runtime.stages.job import Job
from citeproof_verify.ledger import BY_CODE, labelled
from citeproof_verify.proposals import verify_proposed
from citeproof_verify.tools import Tools

_AGAINST = BY_CODE.replace(stance=Stance.CONTRADICTS)


async def verify(job: Job, dependencies: Tools) -> Ledger:
    gathered = job.result(Gathered)
    if not answers(gathered.findings):
        return Ledger()
    written = await verify_proposed(job, dependencies, gathered.proposed, gathered)
    # A writer's sentence that was not judged is removed, and its text may not be shown.
    unchecked = tuple(dict.fromkeys(note.replace(what="a written sentence") for note in written.unchecked))
    return written.replace(claims=await asyncio.to_thread(_claims, job, gathered, written.claims), unchecked=unchecked)


def _claims(job: Job, gathered: Gathered, written: Sequence[Claim]) -> tuple[Claim, ...]:
    """Decide each claim with the findings that contradict it included, so that a writer cannot hide a disagreement."""
    drafts = [(claim.ref, claim.statement, [*claim.evidence, *claim.voided], claim.unjudged) for claim in written]
    drafts += [(each.ref, shown(each), _copies(each, gathered.findings), False) for each in gathered.findings]
    return tuple(
        settle(
            statement,
            [*evidence, *_against(statement, evidence, gathered.findings)],
            gathered.sources,
            ref=ref,
            min_sources=job.input.origins_needed,
            today=job.run.created_at.date(),
            unjudged=unjudged,
            question_ref=gathered.findings[0].question_ref,
        )
        for ref, statement, evidence, unjudged in drafts
    )


def _copies(finding: Finding, findings: Sequence[Finding]) -> list[Evidence]:
    """Return the finding, and the same words in other sources, as supporting evidence."""
    others = [each for each in findings if each.source_ref != finding.source_ref]
    return labelled([finding, *(each for each in others if same_words(shown(each), shown(finding)))], BY_CODE)


def _against(statement: str, evidence: Sequence[Quote], findings: Sequence[Finding]) -> list[Evidence]:
    """Return the findings from other sources that contradict the statement.

    A cited source is skipped, since similar sentences in one source are about different things.
    """
    cited = {item.source_ref for item in evidence}
    others = (each for each in findings if evidence and each.source_ref not in cited)
    return labelled((each for each in others if conflicts(statement, each)), _AGAINST)
