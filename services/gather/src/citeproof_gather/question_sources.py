"""Assembles the sources that each question of a run may read, and stores their pages."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Question
from citeproof_gather.concurrency import SingleFlight
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_gather.web.research import Researcher
from citeproof_runtime.failures import TerminalError
from citeproof_runtime.stages.job import Job

# A report cites a page in neighbouring sentences, so few need to stay indexed.
_PAGES_KEPT, _SECONDS_KEPT = 64, 30
_MAX_LISTED = 20


@dataclass(frozen=True)
class QuestionSources:
    """The sources for one question.

    `sections` are always read, whatever a search of the corpus finds. `failed` means that a web search failed.
    """

    corpus: Corpus
    sections: tuple[Section, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    failed: bool = False


@dataclass(frozen=True)
class RunSources:
    """The sources for a run. `own` is shared by every question: the run's documents and the pages that it names."""

    job: Job
    researcher: Researcher
    own: QuestionSources
    _pages: SingleFlight[QuestionSources] = field(
        default_factory=lambda: SingleFlight(lambda _: _SECONDS_KEPT, _PAGES_KEPT)
    )

    @classmethod
    async def of(cls, job: Job, researcher: Researcher, corpus: Corpus) -> Self:
        own = await _with_named_pages(job, researcher, corpus, job.input.urls)
        no_other_source = not (job.input.web or own.corpus.collection or own.corpus.documents())
        if own.unchecked and no_other_source and job.input.replace(urls=()).needs_documents:
            causes = "; ".join(f"{each.what}: {each.reason}" for each in own.unchecked[:_MAX_LISTED])
            raise TerminalError("unreadable", f"nothing could be read. {causes}")
        return cls(job, researcher, own)

    async def scope(self, question: Question) -> QuestionSources:
        """Return a question's sources. No query is sent to a provider unless the run asked for web search."""
        if question.urls is not None:
            return await self._cited(question.text, question.urls)
        if not self.job.input.web:
            return QuestionSources(self.own.corpus)
        found, corpus = await self.researcher.search(self.job, question), self.own.corpus
        stored = {document.url: document for document in await corpus.store.put(corpus.tenant_id, found.pages)}
        cited = tuple(
            Section(stored[span.url], span.start, span.end, 0.0)
            for span in found.cited
            if corpus.allows(stored[span.url])
        )
        failed = any(note.fault for note in found.unchecked)
        return QuestionSources(await corpus.including(found.pages), cited, found.unchecked, failed)

    async def _cited(self, statement: str, urls: Sequence[str]) -> QuestionSources:
        """Return the cited pages, including each one's best section so that none is judged without being read."""
        empty = Corpus(self.own.corpus.tenant_id, self.own.corpus.store, struck=self.own.corpus.struck)
        named = partial(_with_named_pages, self.job, self.researcher, empty)
        pages = await asyncio.gather(*(self._pages.get(url, partial(named, [url])) for url in urls))
        if len(pages) == 1:
            return pages[0]
        best = [section for page in pages for section in await page.corpus.search(statement, 1)]
        documents = [document for page in pages for document in page.corpus.documents()]
        unchecked = tuple(note for page in pages for note in page.unchecked)
        return QuestionSources(await empty.including(documents), tuple(best), unchecked)


async def _with_named_pages(job: Job, researcher: Researcher, corpus: Corpus, urls: Sequence[str]) -> QuestionSources:
    found = await researcher.named(job, urls)
    await corpus.store.put(corpus.tenant_id, found.pages)
    return QuestionSources(await corpus.including(found.pages), unchecked=found.unchecked)
