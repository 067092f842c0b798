"""Writes a `brief`: a hosted model's sentences if the guard keeps any, otherwise quotes, followed by the gaps."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Finding
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.report import Author, Section, Sentence
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Gathered, Ledger, SynthesisResult
from citeproof_judgement.answers.claims import BriefClaims
from citeproof_judgement.answers.gaps import BriefOutcome, gaps_of, next_questions
from citeproof_judgement.answers.selection import ANSWER_LIMITS, QuoteSelector, evidence_limits, has_answer
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.brief_writer import WrittenAnswer, write_answer
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.manuscript import guard_sections
from citeproof_text import text_for_display

_KEY_EVIDENCE_BY_DEPTH = {Depth.QUICK: 2, Depth.STANDARD: 4, Depth.DEEP: 10}


async def synthesize(job: Job, dependencies: Dependencies) -> SynthesisResult:
    gathered, ledger = job.result(Gathered), job.result(Ledger)
    claims = {claim.ref: claim for claim in ledger.claims}
    question, selector = job.input_as(BriefInput).question, QuoteSelector(gathered.findings, claims)
    by_model = WrittenAnswer()
    if dependencies.gateway.hosted(job) and has_answer(selector.supported):
        builder = BriefClaims(gathered.findings, ledger.sources, job.input.origins_needed, job.run.created_at.date())
        by_model = await write_answer(job, dependencies, question, builder)
    claims |= {claim.ref: claim for claim in by_model.claims}
    ledger = ledger.replace(claims=tuple(claims.values()))
    if by_model.declined:
        selector = QuoteSelector((), claims)
    draft = await guard_sections(job, dependencies, [Section(key="answer", sentences=by_model.sentences)], ledger)
    written = draft.sections[0].sentences
    sections = await asyncio.to_thread(_quoted_sections, selector, written, job.run.depth)
    quoted = await guard_sections(job, dependencies, sections, ledger)
    answer, evidence = (section.sentences for section in quoted.sections)
    if written:
        answer, evidence = _answer_prefix(written), (*written[len(_answer_prefix(written)) :], *evidence)
    outcome = BriefOutcome(
        question,
        gathered.findings,
        _cited_claims(answer, claims),
        _cited_claims(evidence, claims),
        {source.ref: source for source in ledger.sources},
        complete=not gathered.failed,
    )
    removed = (*draft.removed, *quoted.removed)
    return draft.replace(
        answered=bool(answer),
        sections=(
            Section(key="answer", sentences=answer),
            Section(key="key_evidence", sentences=evidence),
            *await asyncio.to_thread(_gap_sections, outcome),
        ),
        removed=removed,
        coverage=(draft if by_model.sentences else quoted).coverage.replace(removed=len(removed)),
        unchecked=(*by_model.unchecked, *draft.unchecked),
    )


def _quoted_sections(quotable: QuoteSelector, written: Sequence[Sentence], depth: Depth) -> list[Section]:
    """Return the answer and key evidence as quotes. The answer is empty if the model wrote one."""
    answer = [] if written else quotable.select(ANSWER_LIMITS)
    cited = _cited_claims(written, quotable.claims) or [quotable.claims[finding.ref] for finding in answer]
    already = [item for claim in cited for item in claim.evidence]
    evidence = quotable.select(evidence_limits(_KEY_EVIDENCE_BY_DEPTH[depth]), after=already) if already else []
    return [_quote_section("answer", answer), _quote_section("key_evidence", evidence)]


def _quote_section(key: str, findings: Iterable[Finding]) -> Section:
    sentences = (
        Sentence(text=text_for_display(each), claim_refs=(each.ref,), author=Author.SOURCE) for each in findings
    )
    return Section(key=key, sentences=tuple(sentences))


def _answer_prefix(written: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """Return the leading sentences that fit in the answer.

    The cut never separates a sentence from the opposing evidence that code added after it.
    """
    ends = [end for end in range(1, len(written) + 1) if end == len(written) or written[end].author is not Author.CODE]
    fitting = [
        end
        for end in ends
        if end <= ANSWER_LIMITS.sentences
        and len(" ".join(each.text for each in written[:end])) <= ANSWER_LIMITS.characters
    ]
    return tuple(written[: max(fitting, default=ends[0])])


def _cited_claims(sentences: Iterable[Sentence], claims: Mapping[str, Claim]) -> list[Claim]:
    return [claims[ref] for ref in dict.fromkeys(ref for sentence in sentences for ref in sentence.claim_refs)]


def _gap_sections(outcome: BriefOutcome) -> list[Section]:
    gaps = gaps_of(outcome)
    texts = {"gaps": [gap.statement for gap in gaps], "next_questions": next_questions(outcome, gaps)}
    return [
        Section(key=key, sentences=tuple(Sentence(text=text, author=Author.CODE) for text in section))
        for key, section in texts.items()
    ]
