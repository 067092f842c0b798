"""Writes a `check` report: the requester's sentences, each with its verdict. No model writes anything."""

from itertools import groupby

from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.report import Author, Section, Sentence
from citeproof_contracts.stages import Ledger, Plan, SynthesisResult
from citeproof_judgement.drafts.corrections import correction_of
from citeproof_judgement.verdicts import compound_verdict
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.manuscript import guard_sections


async def synthesize(job: Job, dependencies: Dependencies) -> SynthesisResult:
    request, ledger = job.input_as(CheckInput), job.result(Ledger)
    claims = {claim.ref: claim for claim in ledger.claims}
    sentences = []
    for (start, end), parts in groupby(job.result(Plan).questions, key=lambda part: (part.start, part.end)):
        own = [claims[part.ref] for part in parts]
        text = request.claim or (request.draft or "")[start:end]
        sentences.append(
            Sentence(
                text=text,
                claim_refs=tuple(claim.ref for claim in own),
                author=Author.REQUESTER,
                verdict=compound_verdict([claim.verdict for claim in own]),
                start=start,
                end=end,
                correction=correction_of(text, own),
            )
        )
    section = Section(key="claim" if request.claim else "draft", sentences=tuple(sentences))
    manuscript = await guard_sections(job, dependencies, [section], ledger)
    return manuscript.replace(verdict=compound_verdict([claim.verdict for claim in ledger.claims]))
