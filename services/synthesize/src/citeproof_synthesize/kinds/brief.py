"""Writes a `brief`: a hosted model's sentences if the guard keeps any, otherwise quotes, followed by the gaps."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Finding
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.report import Author, Section, Sentence
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Gathered, Ledger, Manuscript
from citeproof_judgement.answering.gaps import Outcome, gaps_of, next_questions
from citeproof_judgement.answering.selection import ANSWER, Quotable, evidence_room
from citeproof_judgement.text import shown
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.guarding import guarded
from citeproof_synthesize.tools import Tools

_KEY_EVIDENCE = {Depth.QUICK: 2, Depth.STANDARD: 4, Depth.DEEP: 10}


async def synthesize(job: Job, dependencies: Tools) -> Manuscript:
    gathered, ledger = job.result(Gathered), job.result(Ledger)
    claims = {claim.ref: claim for claim in ledger.claims}
    draft = await guarded(job, dependencies, [_written(gathered, ledger)], ledger)
    written = draft.sections[0].sentences
    sections = await asyncio.to_thread(_quoted, Quotable(gathered.findings, claims), written, job.run.depth)
    quoted = await guarded(job, dependencies, sections, ledger)
    answer, evidence = (section.sentences for section in quoted.sections)
    if written:
        answer, evidence = _first_part(written), (*written[len(_first_part(written)) :], *evidence)
    outcome = Outcome(
        job.input_as(BriefInput).question,
        gathered.findings,
        _cited(answer, claims),
        _cited(evidence, claims),
        {source.ref: source for source in ledger.sources},
        complete=not gathered.failed,
    )
    removed = (*draft.removed, *quoted.removed)
    return draft.replace(
        answered=bool(answer),
        sections=(
            Section(key="answer", sentences=answer),
            Section(key="key_evidence", sentences=evidence),
            *await asyncio.to_thread(_open_ends, outcome),
        ),
        removed=removed,
        coverage=(draft if gathered.proposed else quoted).coverage.replace(removed=len(removed)),
    )


def _written(gathered: Gathered, ledger: Ledger) -> Section:
    """Return the hosted model's claims as a section, in the order that it wrote them."""
    quoted = {finding.ref for finding in gathered.findings}
    claims = [claim for claim in ledger.claims if claim.ref not in quoted]
    sentences = (
        Sentence(text=claim.statement, claim_refs=(claim.ref,) if proposed.finding_refs else ())
        for claim, proposed in zip(claims, gathered.proposed, strict=True)
    )
    return Section(key="answer", sentences=tuple(sentences))


def _quoted(quotable: Quotable, written: Sequence[Sentence], depth: Depth) -> list[Section]:
    """Return the answer and key evidence as quotes. The answer is empty if the model wrote one."""
    answer = [] if written else quotable.select(ANSWER)
    cited = _cited(written, quotable.claims) or [quotable.claims[finding.ref] for finding in answer]
    already = [item for claim in cited for item in claim.evidence]
    evidence = quotable.select(evidence_room(_KEY_EVIDENCE[depth]), after=already) if already else []
    return [_quotations("answer", answer), _quotations("key_evidence", evidence)]


def _quotations(key: str, findings: Iterable[Finding]) -> Section:
    sentences = (Sentence(text=shown(each), claim_refs=(each.ref,), author=Author.SOURCE) for each in findings)
    return Section(key=key, sentences=tuple(sentences))


def _first_part(written: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """Return the leading sentences that fit in the answer.

    The cut never separates a sentence from the opposing evidence that code added after it.
    """
    ends = [end for end in range(1, len(written) + 1) if end == len(written) or written[end].author is not Author.CODE]
    fitting = [
        end
        for end in ends
        if end <= ANSWER.sentences and len(" ".join(each.text for each in written[:end])) <= ANSWER.characters
    ]
    return tuple(written[: max(fitting, default=ends[0])])


def _cited(sentences: Iterable[Sentence], claims: Mapping[str, Claim]) -> list[Claim]:
    return [claims[ref] for ref in dict.fromkeys(ref for sentence in sentences for ref in sentence.claim_refs)]


def _open_ends(outcome: Outcome) -> list[Section]:
    gaps = gaps_of(outcome)
    texts = {"gaps": [gap.statement for gap in gaps], "next_questions": next_questions(outcome, gaps)}
    return [
        Section(key=key, sentences=tuple(Sentence(text=text, author=Author.CODE) for text in section))
        for key, section in texts.items()
    ]
