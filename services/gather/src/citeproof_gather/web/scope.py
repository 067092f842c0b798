"""What one question may read, once its pages are stored."""

from dataclasses import dataclass

from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Question
from citeproof_gather.search.corpus import Corpus, Section
from citeproof_gather.web.research import Found
from citeproof_runtime.failures import TerminalError
from citeproof_runtime.stages.job import Job


@dataclass(frozen=True)
class Scope:
    """`cited` holds the spans that a search provider cited, as sections of the stored pages."""

    corpus: Corpus
    cited: tuple[Section, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()

    @property
    def failed(self) -> bool:
        return any(item.fault for item in self.unchecked)


async def scope_of(job: Job, corpus: Corpus, question: Question, found: Found) -> Scope:
    if question.urls is not None:
        corpus = Corpus(corpus.tenant_id, corpus.store)
    elif job.input.urls and not (found.pages or job.input.web or corpus.collection or corpus.documents()):
        causes = "; ".join(f"{each.what}: {each.reason}" for each in found.unchecked)
        raise TerminalError("unreadable", f"nothing could be read. {causes}")
    stored = {document.url: document for document in await corpus.store.put(corpus.tenant_id, found.pages)}
    cited = tuple(Section(stored[span.url], span.start, span.end, 0.0) for span in found.cited)
    return Scope(await corpus.including(found.pages), cited, found.unchecked)
