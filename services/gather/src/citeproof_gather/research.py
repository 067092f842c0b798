"""Turns a run's questions into findings. Shared by the run kinds."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import TypeVar

from citeproof_contracts.evidence import Finding
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Gathered, Question
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.findings import RetrievalOptions, findings_in
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_gather.web import RunSources, merge_sources_by_url
from citeproof_judgement.sources import source_of
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job

T = TypeVar("T", bound=Hashable)

FindingSearch = Callable[[Sequence[Section], Question, RetrievalOptions], Awaitable[list[Finding]]]

_DEFAULT_OPTIONS = RetrievalOptions()
_REMOTE_CONCURRENCY = 4


async def research(
    job: Job,
    dependencies: Dependencies,
    questions: Sequence[Question],
    wanted: RetrievalOptions = _DEFAULT_OPTIONS,
    also: Sequence[StoredDocument] = (),
    find: FindingSearch = findings_in,
) -> Gathered:
    """Gather findings for each question, from the run's sources and the documents in `also`.

    Each question is checkpointed when it finishes, and one that fails does not stop the rest.
    """
    corpus = await (await dependencies.library.corpus(job)).with_stored(also)
    scopes = await dependencies.web.scopes(job, corpus)
    work = partial(_research_question, scopes, wanted.at(job.run.depth), find)
    checkpoints = (partial(job.checkpointed, question.ref, Gathered, partial(work, question)) for question in questions)
    # Concurrency helps only questions that wait on the network.
    remote = job.input.web or any(question.urls for question in questions)
    parts = await gather_limited(checkpoints, _REMOTE_CONCURRENCY if remote else 1)
    initial = Gathered(unchecked=corpus.unchecked + scopes.own.unchecked, retrieval=corpus.retrieval)
    return await merge_sources_by_url(_merged([initial, *parts]), corpus)


async def _research_question(
    scopes: RunSources, wanted: RetrievalOptions, find: FindingSearch, question: Question
) -> Gathered:
    try:
        scope = await scopes.scope(question)
        sections = await _search_sections(scope.corpus, question, wanted)
        sections += [extra for extra in scope.sections if not any(_contains(section, extra) for section in sections)]
        findings = await find(sections, question, wanted) if sections else []
    except SoftError as error:
        return Gathered(unchecked=(Unchecked(what=question.text, reason=redacted(error)),), failed=(question.ref,))
    documents = {section.document.id: section.document for section in sections}
    return Gathered(
        findings=tuple(findings),
        sources=tuple(source_of(documents[ref]) for ref in dict.fromkeys(each.source_ref for each in findings)),
        retrieved=tuple(section.retrieved for section in sections),
        unchecked=scope.unchecked,
        failed=(question.ref,) if scope.failed else (),
    )


def _contains(section: Section, part: Section) -> bool:
    return section.document.id == part.document.id and section.start <= part.start and part.end <= section.end


async def _search_sections(corpus: Corpus, question: Question, wanted: RetrievalOptions) -> list[Section]:
    """Return the best sections for the question's text, then the best that each additional query adds.

    A report seldom repeats its company's name, so the names in the question's scope are also searched for alone.
    """
    names = [wanted.search(corpus, " ".join(question.scope.names[:2]), 1)] if question.scope.names else []
    own, *others = await asyncio.gather(
        *(wanted.search(corpus, query, wanted.sections) for query in (question.text, *question.queries)), *names
    )
    distinct: dict[tuple[str, int], Section] = {}
    for section in chain(own, filter(None, chain.from_iterable(zip_longest(*others)))):
        distinct.setdefault((section.document.id, section.start), section)
    return list(distinct.values())[: wanted.sections + wanted.sections // 2]


def _merged(parts: Sequence[Gathered]) -> Gathered:
    retrieved = {(each.document_id, each.start): each for part in parts for each in part.retrieved}
    return Gathered(
        findings=tuple(finding for part in parts for finding in part.findings),
        sources=_distinct(part.sources for part in parts),
        retrieved=tuple(retrieved.values()),
        retrieval=parts[0].retrieval,
        unchecked=_distinct(part.unchecked for part in parts),
        failed=_distinct(part.failed for part in parts),
    )


def _distinct(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))
