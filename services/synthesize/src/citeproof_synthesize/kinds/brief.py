"""Writes a `brief`: a hosted model's sentences if the guard keeps any, otherwise quotes, followed by the gaps."""

import asyncio

from citeproof_contracts.answers import ProposedAnswer
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.report import Author, Section, Sentence
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Gathered, Ledger, SynthesisResult
from citeproof_judgement.answers.claims import BriefClaims
from citeproof_judgement.answers.gaps import BriefOutcome, gaps_of, next_questions
from citeproof_judgement.answers.layout import Layout, cited_claims, evidence_for_written, quoted_layout, split_at_limit
from citeproof_judgement.answers.selection import QuoteSelector, has_answer
from citeproof_judgement.guard.answer_checks import with_direct_answer
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.brief_writer import WrittenAnswer, write_answer
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.manuscript import guard_sections

_KEY_EVIDENCE_BY_DEPTH = {Depth.QUICK: 2, Depth.STANDARD: 4, Depth.DEEP: 10}
_KEYS = ("answer", "key_evidence")


async def synthesize(job: Job, dependencies: Dependencies) -> SynthesisResult:
    gathered, ledger, question = job.result(Gathered), job.result(Ledger), job.input_as(BriefInput).question
    proposed = gathered.answer or ProposedAnswer()
    by_model = await _hosted_answer(job, dependencies, gathered, ledger)
    claims = {claim.ref: claim for claim in (*ledger.claims, *by_model.claims)}
    ledger, selector = ledger.replace(claims=tuple(claims.values())), QuoteSelector(gathered.findings, claims)
    draft = await guard_sections(job, dependencies, [Section(key="answer", sentences=by_model.sentences)], ledger)
    stated, most = draft.sections[0].sentences, _KEY_EVIDENCE_BY_DEPTH[job.run.depth]
    # The model puts the answer first. If the guard removed that sentence, the rest would only be beside the point.
    opens_with_answer = bool(stated) and stated[0].claim_refs == by_model.sentences[0].claim_refs
    written = split_at_limit(stated if opens_with_answer else ())
    if written.answer:
        layout = Layout(evidence=await asyncio.to_thread(evidence_for_written, stated, proposed, selector, most))
    else:
        layout = Layout() if by_model.declined else await asyncio.to_thread(quoted_layout, proposed, selector, most)
    quoted = await guard_sections(job, dependencies, _sections(layout), ledger)
    answer, evidence = (own + section.sentences for own, section in zip(written, quoted.sections, strict=True))
    outcome = BriefOutcome(
        question,
        gathered.findings,
        cited_claims(answer, claims),
        cited_claims(evidence, claims),
        {source.ref: source for source in ledger.sources},
        complete=not gathered.failed,
        proposed=proposed,
    )
    removed = (*draft.removed, *quoted.removed)
    result = draft.replace(
        answered=bool(answer),
        sections=(*_sections(Layout(answer, evidence)), *await asyncio.to_thread(_gap_sections, outcome)),
        removed=removed,
        coverage=(draft if by_model.sentences else quoted).coverage.replace(removed=len(removed)),
        unchecked=(*by_model.unchecked, *draft.unchecked),
    )
    return await asyncio.to_thread(with_direct_answer, result, proposed)


async def _hosted_answer(job: Job, dependencies: Dependencies, gathered: Gathered, ledger: Ledger) -> WrittenAnswer:
    """The writer is not called if nothing was found, or if code refused the question for its scope."""
    supported = QuoteSelector(gathered.findings, {claim.ref: claim for claim in ledger.claims}).supported
    is_refused = gathered.answer and gathered.answer.refusal and not gathered.answer.doubtful
    if not dependencies.gateway.hosted(job) or not has_answer(supported) or is_refused:
        return WrittenAnswer()
    builder = BriefClaims(gathered, job.input.origins_needed, job.run.created_at.date())
    return await write_answer(job, dependencies, job.input_as(BriefInput).question, builder)


def _sections(layout: Layout) -> list[Section]:
    return [Section(key=key, sentences=sentences) for key, sentences in zip(_KEYS, layout, strict=True)]


def _gap_sections(outcome: BriefOutcome) -> list[Section]:
    gaps = gaps_of(outcome)
    texts = {"gaps": [gap.statement for gap in gaps], "next_questions": next_questions(outcome, gaps)}
    return [
        Section(key=key, sentences=tuple(Sentence(text=text, author=Author.CODE) for text in section))
        for key, section in texts.items()
    ]
