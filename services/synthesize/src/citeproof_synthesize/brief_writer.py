"""Has a hosted model write a brief's answer. Each sentence becomes a claim, backed by the quotes that it cites."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from citeproof_contracts.claims import Claim, Support
from citeproof_contracts.evidence import Context, Finding
from citeproof_contracts.report import Sentence, Unchecked
from citeproof_contracts.runs import Depth
from citeproof_judgement.answers.claims import DERIVED, BriefClaims
from citeproof_judgement.answers.context import title_and_heading
from citeproof_judgement.answers.neighbours import FINDINGS_WITH_NEIGHBOURS, are_neighbours
from citeproof_judgement.decision import weigh_citations
from citeproof_judgement.labels import review_labels
from citeproof_models.answers import Answer, PromptPassage
from citeproof_models.judge import Judge
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job
from citeproof_synthesize.dependencies import Dependencies
from citeproof_text import sentence_spans, text_for_display
from citeproof_text.language import language_of
from citeproof_text.terms import term_coverage

DECLINED = "NO_ANSWER"
_INSTRUCTIONS = (
    "Answer the question from the documents alone, in its language, in at most three plain sentences, the answer "
    "first. Cite every sentence. Each must stand alone, name its subject, and keep the source's figures, units, dates, "
    "hedges and speakers. Calculate nothing yourself; a document titled Computed has any result that you need. "
    f"No headings, lists or links. If the documents do not answer, reply {DECLINED}."
)
_EXCERPT_CHARACTERS = {Depth.QUICK: 1_800, Depth.STANDARD: 3_000, Depth.DEEP: 9_000}
_MAX_SENTENCES = 6
_MIN_SHARED_WORDS = 0.5
_LEFT_OUT = "the model's context was too small for every passage"

Excerpt = list[Finding]
"""Findings of one document, in its order."""


JudgedClaim = tuple[Claim, list[str]]
"""A written sentence's claim, and the reasons why the judge gave no label."""


class WrittenAnswer(NamedTuple):
    """The model's sentences, before the guard. `declined` is true if it said that the sources do not answer."""

    sentences: tuple[Sentence, ...] = ()
    claims: tuple[Claim, ...] = ()
    declined: bool = False
    unchecked: tuple[Unchecked, ...] = ()


async def write_answer(job: Job, dependencies: Dependencies, question: str, builder: BriefClaims) -> WrittenAnswer:
    """Return the model's answer from the builder's findings. If the model fails, `unchecked` says why."""
    excerpts = [*_computed_excerpt(builder), *excerpts_of(builder.findings, _EXCERPT_CHARACTERS[job.run.depth])]
    passages = [
        PromptPassage(title=title_and_heading(excerpt[0]), text="\n".join(map(text_for_display, excerpt)))
        for excerpt in excerpts
    ]
    try:
        answer = await dependencies.gateway.cited(job, instructions=_INSTRUCTIONS, question=question, passages=passages)
    except SoftError as error:
        return WrittenAnswer(unchecked=_notes("the written answer", [redacted(error)]))
    left_out = (
        (Unchecked(what="the written answer", reason=_LEFT_OUT, fault=False),) if answer.passages_left_out else ()
    )
    if DECLINED in answer.text and not any(block.citations for block in answer.blocks):
        # A model that was not shown every passage cannot tell that none of them answers.
        return WrittenAnswer(declined=not left_out, unchecked=left_out)
    complete = list(cited_sentences(answer, excerpts))[: -1 if answer.cut_short else None][:_MAX_SENTENCES]
    shown = [finding for excerpt in excerpts for finding in excerpt]
    judged = await gather_limited(
        (
            partial(
                _best_claim, partial(_judged_claim, job, dependencies.judge, builder, f"c{number}"), text, cited, shown
            )
            for number, (text, cited) in enumerate(complete, 1)
        ),
        _MAX_SENTENCES,
    )
    claims = tuple(claim for claim, _ in judged)
    sentences = tuple(
        Sentence(text=claim.statement, claim_refs=(claim.ref,) if cited else ())
        for claim, (_, cited) in zip(claims, complete, strict=True)
    )
    # A sentence that was not judged is removed, so the note may not show its text.
    unjudged = _notes("a written sentence", (reason for _, reasons in judged for reason in reasons))
    return WrittenAnswer(
        sentences, claims, unchecked=_notes("the written answer", [answer.cut_short]) + unjudged + left_out
    )


def _computed_excerpt(builder: BriefClaims) -> list[Excerpt]:
    """Return the computed answer, if there is one, in a form that the model can cite and the judge can read."""
    if not (answer := builder.gathered.answer) or not (text := answer.statement):
        return []
    place = {"source_ref": DERIVED, "start": 0, "end": len(text), "context": Context(title="Computed")}
    return [[Finding.model_validate({**place, "quote": text, "ref": DERIVED, "question_ref": "", "relevance": 0})]]


async def _best_claim(
    judge_with: Callable[[str, Sequence[Finding]], Awaitable[JudgedClaim]],
    text: str,
    cited: Sequence[Finding],
    shown: Sequence[Finding],
) -> JudgedClaim:
    """Judge a sentence on its citations. If they fail it, try the one shown quote that has most of its words.

    Small models often write a right sentence and cite its neighbour. The other quote meets the same rules.
    """
    claim, reasons = await judge_with(text, cited)
    if claim.support is not Support.UNSUPPORTED or reasons or not cited:
        return claim, reasons
    shares = await asyncio.to_thread(term_coverage, text, list(map(text_for_display, shown)), language_of(text))
    share, closest = max(zip(shares, shown, strict=True), key=lambda pair: pair[0])
    if closest in cited or share < _MIN_SHARED_WORDS:
        return claim, reasons
    return await judge_with(text, [closest])


async def _judged_claim(
    job: Job, judge: Judge, builder: BriefClaims, ref: str, text: str, cited: Sequence[Finding]
) -> JudgedClaim:
    """Return a written sentence's claim and, if the judge gave no label, the reason."""
    computed = [each for each in cited if each.ref == DERIVED]
    evidence, unchecked = await weigh_citations(text, computed or cited, partial(judge.label_pairs, job))
    reasons = [note.reason for note in unchecked]
    if computed:
        # A sentence that restates the computed answer rests on that answer's operands.
        holds = any(not item.void for item in await asyncio.to_thread(review_labels, text, evidence))
        if holds and (claim := await asyncio.to_thread(builder.derived, ref, text)):
            return claim, reasons
        evidence = []
    return await asyncio.to_thread(builder.written, ref, text, evidence, unjudged=bool(reasons)), reasons


def _notes(what: str, reasons: Iterable[str | None]) -> tuple[Unchecked, ...]:
    return tuple(Unchecked(what=what, reason=reason) for reason in dict.fromkeys(reasons) if reason)


def excerpts_of(findings: Sequence[Finding], characters: int) -> list[Excerpt]:
    """Return the best findings, then their neighbours, then the rest, as excerpts that fit in `characters`."""
    best = findings[:FINDINGS_WITH_NEIGHBOURS]
    around = [other for finding in best for other in findings if are_neighbours(finding, other)]
    excerpts: dict[tuple[str, str], Excerpt] = {}
    for finding in dict.fromkeys((*best, *around, *findings)):
        size = len(text_for_display(finding))
        if size <= characters or not excerpts:
            excerpts.setdefault((finding.source_ref, finding.context.heading), []).append(finding)
            characters -= size
    return [sorted(excerpt, key=lambda finding: finding.start) for excerpt in excerpts.values()]


def cited_sentences(answer: Answer, excerpts: Sequence[Excerpt]) -> Iterator[tuple[str, list[Finding]]]:
    """Yield each sentence of the answer with the quotes that it cites.

    A sentence may span several blocks, and a block several sentences. A cited span is widened to whole quotes.
    """
    ends = list(accumulate(len(block.text) for block in answer.blocks))
    for start, end in sentence_spans(answer.text):
        quotes = [
            quote
            for block, block_end in zip(answer.blocks, ends, strict=True)
            if any(map(str.isalnum, answer.text[max(start, block_end - len(block.text)) : min(end, block_end)]))
            for citation in block.citations
            if citation.passage is not None
            for quote in _quotes_overlapping(excerpts[citation.passage], citation.start or 0, citation.end or 0)
        ]
        yield " ".join(answer.text[start:end].replace("**", "").split()), list(dict.fromkeys(quotes))


def _quotes_overlapping(excerpt: Excerpt, start: int, end: int) -> Iterator[Finding]:
    position = 0
    for quote in excerpt:
        length = len(text_for_display(quote))
        if position < end and start < position + length:
            yield quote
        position += length + 1
