"""Has a hosted model write a brief's answer. Each sentence becomes a claim, backed by the quotes that it cites."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Finding, Quote
from citeproof_contracts.report import Unchecked
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Gathered, ProposedClaim, Question
from citeproof_gather.dependencies import Dependencies
from citeproof_judgement.answers.context import title_and_heading
from citeproof_judgement.answers.scores import IRRELEVANT
from citeproof_models.answers import Answer, PromptPassage
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.stages.job import Job
from citeproof_text import quotes_in, sentence_spans, text_for_display

DECLINED = "NO_ANSWER"
_INSTRUCTIONS = (
    "Answer the question from the documents alone, in its language, in at most three plain sentences, the answer "
    "first. Cite every sentence. Each must stand alone, name its subject, and keep the source's figures, units, dates, "
    "hedges and speakers. Calculate nothing. No headings, lists or links. "
    f"If the documents do not answer, reply {DECLINED}."
)
_EXCERPT_CHARACTERS = {Depth.QUICK: 1_800, Depth.STANDARD: 3_000, Depth.DEEP: 9_000}
_FINDINGS_WITH_CONTEXT = 3
_MAX_SENTENCES = 6

Excerpt = list[Quote]
"""Quotes of one document, in its order."""


async def write_answer(job: Job, dependencies: Dependencies, question: Question, gathered: Gathered) -> Gathered:
    """Add the model's answer to `gathered` as proposed claims.

    If the model fails, the reason is recorded and the brief is built from quotes.
    """
    stored = await dependencies.library.store.load(
        job.run.tenant_id, {finding.source_ref for finding in gathered.findings}
    )
    documents = {key: each.document for key, each in stored.items()}
    excerpts = await asyncio.to_thread(excerpts_of, gathered.findings, documents, _EXCERPT_CHARACTERS[job.run.depth])
    passages = [
        PromptPassage(title=title_and_heading(excerpt[0]), text="\n".join(map(text_for_display, excerpt)))
        for excerpt in excerpts
    ]
    try:
        answer = await dependencies.gateway.cited(
            job, instructions=_INSTRUCTIONS, question=question.text, passages=passages
        )
    except SoftError as error:
        return _with_unchecked(gathered, redacted(error))
    if DECLINED in answer.text and not any(block.citations for block in answer.blocks):
        return gathered.replace(findings=tuple(each.replace(relevance=IRRELEVANT) for each in gathered.findings))
    sentences = list(cited_sentences(answer, excerpts))[: -1 if answer.cut_short else None][:_MAX_SENTENCES]
    findings = {(each.source_ref, each.start): each for each in gathered.findings}
    for quote in (quote for _, quotes in sentences for quote in quotes):
        ref = f"{question.ref}.{len(findings) + 1}"
        cited = Finding(**{**dict(quote), "ref": ref, "question_ref": question.ref, "relevance": IRRELEVANT})
        findings.setdefault((quote.source_ref, quote.start), cited)
    proposed = tuple(
        ProposedClaim(
            statement=text,
            question_ref=question.ref,
            finding_refs=tuple(findings[quote.source_ref, quote.start].ref for quote in quotes),
        )
        for text, quotes in sentences
    )
    gathered = gathered.replace(findings=tuple(findings.values()), proposed=proposed)
    return _with_unchecked(gathered, answer.cut_short) if answer.cut_short else gathered


def _with_unchecked(gathered: Gathered, reason: str) -> Gathered:
    return gathered.replace(unchecked=(*gathered.unchecked, Unchecked(what="the written answer", reason=reason)))


def excerpts_of(findings: Sequence[Finding], documents: Mapping[str, Document], characters: int) -> list[Excerpt]:
    """Return the findings, and the sentences around the best of them, as excerpts that fit in `characters`."""
    present = [finding for finding in findings if finding.source_ref in documents]
    around = [
        quote
        for finding in present[:_FINDINGS_WITH_CONTEXT]
        for quote in _adjacent_quotes(documents[finding.source_ref], finding)
    ]
    taken: dict[tuple[str, int], Quote] = {}
    for quote in (*present[:_FINDINGS_WITH_CONTEXT], *around, *present[_FINDINGS_WITH_CONTEXT:]):
        place, size = (quote.source_ref, quote.start), len(text_for_display(quote))
        if place not in taken and (size <= characters or not taken):
            taken[place] = quote
            characters -= size
    excerpts: dict[tuple[str, str], Excerpt] = {}
    for quote in taken.values():
        excerpts.setdefault((quote.source_ref, quote.context.heading), []).append(quote)
    return [sorted(excerpt, key=lambda quote: quote.start) for excerpt in excerpts.values()]


def _adjacent_quotes(document: Document, quote: Quote) -> list[Quote]:
    before, after = quote.context.before, quote.context.after
    start = quote.start - (len(before) - len(before.rstrip())) - 1
    return quotes_in(document, max(0, start), quote.end + (len(after) - len(after.lstrip())) + 1)


def cited_sentences(answer: Answer, excerpts: Sequence[Excerpt]) -> Iterator[tuple[str, list[Quote]]]:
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


def _quotes_overlapping(excerpt: Excerpt, start: int, end: int) -> Iterator[Quote]:
    position = 0
    for quote in excerpt:
        length = len(text_for_display(quote))
        if position < end and start < position + length:
            yield quote
        position += length + 1
