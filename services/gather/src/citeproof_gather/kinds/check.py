"""`check`: splits each sentence into claims, and searches for each claim and for its opposite."""

import asyncio
from collections.abc import Sequence
from functools import partial
from itertools import chain

from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Gathered, Plan, Question
from citeproof_gather.claim_findings import findings_for_claim
from citeproof_gather.claim_splitter import split_claim
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.findings import RetrievalOptions
from citeproof_gather.opinions import are_opinions
from citeproof_gather.research import research
from citeproof_gather.reused_claims import with_reused_claims
from citeproof_gather.web.audit import citation_problems, cited_sentences
from citeproof_judgement.drafts.markup import Assertion, assertions_in
from citeproof_judgement.drafts.parts import parts_of
from citeproof_judgement.drafts.sentences import scope_of_part, with_scopes
from citeproof_judgement.judge.opposites import opposite_of
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job

_RETRIEVAL = RetrievalOptions(sections=6, findings=18, per_document=4)
_NOTHING_TO_CHECK = Unchecked(what="the draft", reason="it has no factual sentence", fault=False)
_SPLIT_CONCURRENCY = 8


async def plan(job: Job, dependencies: Dependencies) -> Plan:
    request = job.input_as(CheckInput)
    if request.claim:
        whole = Plan(questions=(Question(ref="", text=request.claim),))
    else:
        whole = await _factual_sentences(request.draft or "", cited=request.cited)
    parts = await gather_limited(
        (partial(_parts, job, dependencies, sentence) for sentence in whole.questions), _SPLIT_CONCURRENCY
    )
    planned = whole.replace(questions=tuple(chain.from_iterable(parts)))
    return await with_reused_claims(dependencies.resources.database, job, planned)


async def gather(job: Job, dependencies: Dependencies) -> Gathered:
    return await research(job, dependencies, job.result(Plan).open_questions, _RETRIEVAL, find=findings_for_claim)


async def _factual_sentences(draft: str, *, cited: bool) -> Plan:
    """Return a question for each sentence that is not an opinion, with the scope that it has in the draft."""
    audited = await asyncio.to_thread(cited_sentences, draft) if cited else []
    found = [Assertion(each.start, each.end, each.text) for each in audited] if cited else None
    sentences = await asyncio.to_thread(
        lambda: list(with_scopes(draft, assertions_in(draft) if found is None else found))
    )
    urls = {each.start: each.urls for each in audited}
    opinions = await are_opinions([sentence.text for sentence in sentences])
    factual = [
        each for each, is_opinion in zip(sentences, opinions, strict=True) if urls.get(each.start) or not is_opinion
    ]
    questions = tuple(
        Question(ref=f"s{number}", text=text, urls=urls.get(start), start=start, end=end, scope=scope)
        for number, (start, end, text, scope) in enumerate(factual, 1)
    )
    checked = {question.start for question in questions}
    problems = citation_problems([each for each in audited if each.start in checked])
    return Plan(questions=questions, unchecked=tuple(problems) if questions else (_NOTHING_TO_CHECK,))


async def _parts(job: Job, dependencies: Dependencies, sentence: Question) -> list[Question]:
    by_rule = await asyncio.to_thread(parts_of, sentence.text)
    parts = await split_claim(job, dependencies.gateway, sentence.text, by_rule)
    return await asyncio.to_thread(_questions, sentence, parts)


def _questions(sentence: Question, parts: Sequence[str]) -> list[Question]:
    questions = []
    for place, part in enumerate(parts):
        scope = scope_of_part(parts, place, sentence.scope)
        # A sentence of a draft may leave its subject to a heading, so that is searched for with it.
        in_scope = [" ".join((*scope.names[:2], part))] if scope.names else []
        queries = (*in_scope, opposite_of(part))
        questions.append(sentence.replace(ref=f"{sentence.ref}c{place + 1}", text=part, queries=queries, scope=scope))
    return questions
