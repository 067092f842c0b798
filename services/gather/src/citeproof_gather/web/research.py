"""Finds the pages for one question: those that it names, and those that searches return."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from citeproof_contracts.documents import Content, Unreadable
from citeproof_contracts.report import Unchecked
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Plan, Question
from citeproof_gather.errors import FetchError, FetchReason
from citeproof_gather.filters import SourceFilter
from citeproof_gather.provider import Ask, Provider, Research
from citeproof_gather.search_results import CitedSpan, resolve_results
from citeproof_gather.web.pages import PageCache
from citeproof_gather.web.providers.api import interleaved
from citeproof_gather.web.retractions import unless_retracted, without_retracted
from citeproof_gather.web.settings import WebSettings
from citeproof_models.call_limits import CALL_LIMITS
from citeproof_models.provider_http import public_reason
from citeproof_models.search_settings import SEARCHES_PER_QUESTION, SearchProviderName
from citeproof_runtime.failures import RetryableError
from citeproof_runtime.stages.job import Job

PAGES_PER_QUESTION = {Depth.QUICK: 4, Depth.STANDARD: 8, Depth.DEEP: 16}
_RETRACTED = "retracted: a paper among the search results has been retracted, and was not used"
_SEARCH_LIMIT_REACHED = "not_searched: the run has made all the searches that its depth allows"


@dataclass(frozen=True)
class FoundPages:
    pages: tuple[Content, ...] = ()
    cited: tuple[CitedSpan, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()


@dataclass(frozen=True)
class Researcher:
    settings: WebSettings
    pages: PageCache
    providers: Mapping[SearchProviderName, Provider]

    async def named(self, job: Job, urls: Sequence[str]) -> FoundPages:
        bounds = SourceFilter.of(self.settings.blocked_domains, job.input)
        read = await asyncio.gather(*(self._read(job, bounds, url, named=True) for url in dict.fromkeys(urls)))
        pages = [_within_dates(page, bounds) if isinstance(page, Content) else page for page in read]
        return FoundPages(
            pages=tuple(page for page in pages if isinstance(page, Content)),
            unchecked=tuple(_as_unchecked(page) for page in pages if isinstance(page, Unreadable)),
        )

    async def search(self, job: Job, question: Question) -> FoundPages:
        bounds = SourceFilter.of(self.settings.blocked_domains, job.input)
        searches = _searches_for(job, question)
        shares = self.settings.shares(job.run.setup, searches)
        if not shares:
            reason = "search_failed: the operator has set up no search provider" if searches else _SEARCH_LIMIT_REACHED
            return FoundPages(unchecked=(Unchecked(what=question.text, reason=reason),))
        queries = (question.text, *question.queries)
        answers = await asyncio.gather(
            *(self._ask(name, job, Ask(queries, n, bounds), alone=len(shares) == 1) for name, n in shares.items())
        )
        results = interleaved(answer.sources for answer in answers)
        resolved = await resolve_results(
            standing := without_retracted(results),
            [finding for answer in answers for finding in answer.findings],
            bounds,
            PAGES_PER_QUESTION[job.run.depth],
            partial(self._read, job, bounds),
        )
        unchecked = [
            Unchecked(what=question.text, reason=f"search_failed: {name}: {error}")
            for name, answer in zip(shares, answers, strict=True)
            for error in answer.tool_errors
        ]
        notes = [note for answer in answers for note in answer.notes]
        if len(standing) < len(results) or FetchReason.RETRACTED in resolved.refused:
            notes.append(_RETRACTED)
        unchecked += (Unchecked(what=question.text, reason=note, fault=False) for note in notes)
        # Some results are always unreadable. The search counts as failed only if all of them are.
        if not resolved.pages:
            if codes := ", ".join(dict.fromkeys(page.code for page in resolved.unreadable)):
                unchecked.append(
                    Unchecked(what=question.text, reason=f"search_failed: no result was readable: {codes}")
                )
            unasked = all(answer.stop_reason == "out_of_bounds" for answer in answers)
            if codes := "no provider serves the allowed domains" if unasked else ", ".join(resolved.refused):
                reason = f"no search result may be read: {codes}"
                unchecked.append(Unchecked(what=question.text, reason=reason, fault=False))
        return FoundPages(resolved.pages, resolved.cited, tuple(unchecked))

    async def _read(self, job: Job, bounds: SourceFilter, url: str, *, named: bool = False) -> Content | Unreadable:
        return unless_retracted(await self.pages.for_run(job.run, url, bounds, named=named))

    async def _ask(self, name: SearchProviderName, job: Job, ask: Ask, *, alone: bool) -> Research:
        try:
            return await self.providers[name](job, ask)
        except RetryableError as error:
            if alone:
                raise
            return Research(tool_errors=(public_reason(error),), stop_reason="failed")


def _searches_for(job: Job, question: Question) -> int:
    """Return the question's even share of the run's searches, which is the same on a redelivery."""
    plan = job.result_if_any(Plan)
    refs = [other.ref for other in (plan.questions if plan else ()) if other.urls is None] or [question.ref]
    allowance = CALL_LIMITS[job.run.depth].searches
    if question.ref in refs[allowance:]:
        return 0
    return min(SEARCHES_PER_QUESTION[job.run.depth], max(1, allowance // len(refs)))


def _within_dates(page: Content, bounds: SourceFilter) -> Content | Unreadable:
    if bounds.allows_date(page.published):
        return page
    detail = "it was published outside the date window" if page.published else "it is undated, and a window was set"
    return FetchError(FetchReason.OUTSIDE_DATES, detail).about(page.external_id or "")


def _as_unchecked(page: Unreadable) -> Unchecked:
    return Unchecked(what=page.external_id or "", reason=page.reason)
