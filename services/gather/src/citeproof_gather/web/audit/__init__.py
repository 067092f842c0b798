"""Finds the pages that each sentence of another tool's report cites."""

from collections.abc import Iterable, Iterator

from citeproof_contracts import limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.report import Unchecked
from citeproof_gather.web.audit.sentences import CitedSentence, cited_sentences

__all__ = ["CitedSentence", "citation_problems", "cited_sentences"]


def citation_problems(sentences: Iterable[CitedSentence]) -> Iterator[Unchecked]:
    """Yield the broken and missing citations, before any is fetched.

    These are defects of the audited report, so they do not count as faults of the run.
    """
    urls: set[str] = set()
    for sentence in sentences:
        urls.update(sentence.urls)
        for marker in sentence.unresolved:
            yield Unchecked(what=sentence.text, reason=f"broken_citation: {marker} leads to no page", fault=False)
        if not (sentence.urls or sentence.unresolved):
            yield Unchecked(
                what=sentence.text, reason="uncited: neither it nor its paragraph cites a page", fault=False
            )
    if len(urls) > limits.SOURCES_PER_RUN:
        raise CiteproofError(
            Code.INPUT_TOO_LARGE, f"the draft links over the limit of {limits.SOURCES_PER_RUN:,} pages"
        )
