"""Merges the sources that a run's questions found separately into one for each canonical URL."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from citeproof_contracts.documents import Document, Form
from citeproof_contracts.evidence import Finding
from citeproof_contracts.stages import Gathered
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.search_results import url_key
from citeproof_judgement.sources import source_of
from citeproof_text import locate_quote, quote_at


async def merge_sources_by_url(gathered: Gathered, corpus: Corpus) -> Gathered:
    """Replace snippets with their full page, or join them if there is none.

    A URL remains twice only if its page's text changed between fetches.
    """
    by_url = defaultdict(list)
    for source in gathered.sources:
        if source.url and source.form is not Form.UPLOAD:
            by_url[url_key(source.url)].append(source.document_id)
    groups = [ids for ids in by_url.values() if len(ids) > 1]
    if not groups:
        return gathered
    stored = await corpus.store.load(corpus.tenant_id, (each for ids in groups for each in ids))
    replacements: dict[str, Document] = {}
    for ids in groups:
        replacements |= await _replacements([stored[each].document for each in ids if each in stored], corpus)
    copies = {each for each, replacement in replacements.items() if replacement.sha256 == stored[each].document.sha256}
    findings = await asyncio.to_thread(lambda: list(_relocate_findings(gathered.findings, replacements, copies)))
    sources = (source_of(replacements[each.ref]) if each.ref in replacements else each for each in gathered.sources)
    # A section keeps the URL that it was requested by, which tells an audit where each link led.
    retrieved = (
        each.replace(document_id=replacements[each.document_id].id) if each.document_id in copies else each
        for each in gathered.retrieved
    )
    return gathered.replace(findings=tuple(findings), sources=tuple(dict.fromkeys(sources)), retrieved=tuple(retrieved))


async def _replacements(documents: Sequence[Document], corpus: Corpus) -> dict[str, Document]:
    """Map each document's id to the document that replaces it."""
    pages: dict[str, Document] = {}
    for document in documents:
        if document.form is Form.PAGE:
            pages.setdefault(document.sha256, document)
    if documents and not pages:
        (joined,) = await corpus.store.put(corpus.tenant_id, [_join_snippets(documents)])
        pages[joined.sha256] = joined
    return {each.id: pages.get(each.sha256) or next(iter(pages.values())) for each in documents}


def _join_snippets(snippets: Sequence[Document]) -> Document:
    texts = list(dict.fromkeys(each.text for each in snippets))
    distinct = (text for text in texts if not any(text in other for other in texts if other != text))
    published = next((each.published for each in snippets if each.published), None)
    return snippets[0].replace(text="\n\n".join(distinct), published=published)


def _relocate_findings(
    findings: Sequence[Finding], replacements: Mapping[str, Document], copies: set[str]
) -> Iterator[Finding]:
    """Point findings at the replacement documents, dropping snippet quotes that are not on the full page."""
    seen = set()
    for finding in findings:
        replacement = replacements.get(finding.source_ref)
        if replacement and replacement.id != finding.source_ref:
            same_text = finding.source_ref in copies
            quote = (
                quote_at(replacement, finding.start, finding.end)
                if same_text
                else locate_quote(replacement, finding.quote)
            )
            if quote is None:
                continue
            finding = finding.replace(**dict(quote))
        place = (finding.question_ref, finding.source_ref, finding.start, finding.end)
        if not (replacement and place in seen):
            seen.add(place)
            yield finding
