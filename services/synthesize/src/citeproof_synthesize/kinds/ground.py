"""Writes a `ground` report, by passing the sentence through the guard as if a model had written it."""

from citeproof_contracts.claims import Verdict
from citeproof_contracts.kinds.ground import GroundInput
from citeproof_contracts.report import Removed, Section, Sentence
from citeproof_contracts.stages import Gathered, Ledger, SynthesisResult
from citeproof_judgement.agreement import disagreement, doubt
from citeproof_judgement.reasons import Reason
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.manuscript import guard_sections


async def synthesize(job: Job, dependencies: Dependencies) -> SynthesisResult:
    ledger = job.result(Ledger)
    (claim,) = ledger.claims
    sentence = Sentence(text=job.input_as(GroundInput).sentence, claim_refs=(claim.ref,))
    manuscript = await guard_sections(job, dependencies, [Section(key="sentence", sentences=(sentence,))], ledger)
    if not manuscript.removed:
        return manuscript.replace(verdict=Verdict.SUPPORTED)
    reason = manuscript.removed[0].reason
    if reason == Reason.UNSUPPORTED_CLAIM and not claim.unjudged and (quotes := job.result(Gathered).findings):
        # A rule's objection tells the requester more than the judge's.
        reason = (disagreement(claim.statement, quotes) or doubt(claim.statement, quotes) or Reason.VETOED).value
    return manuscript.replace(
        verdict=Verdict.INSUFFICIENT_EVIDENCE, removed=(Removed(reason=reason, text=sentence.text),)
    )
