"""One source for each canonical URL, though a run's questions come upon it separately."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from citeproof_contracts.documents import Document, Form
from citeproof_contracts.evidence import Finding
from citeproof_contracts.stages import Gathered
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.web.settling import url_key
from citeproof_judgement.sources import source_of
from citeproof_judgement.text import locate, quote_at


async def one_source_a_url(gathered: Gathered, corpus: Corpus) -> Gathered:
    """A page replaces its snippets, and snippets alone become one. Only a page whose text changed stands twice."""
    by_url = defaultdict(list)
    for source in gathered.sources:
        if source.url and source.form is not Form.UPLOAD:
            by_url[url_key(source.url)].append(source.document_id)
    groups = [ids for ids in by_url.values() if len(ids) > 1]
    if not groups:
        return gathered
    stored = await corpus.store.load(corpus.tenant_id, (each for ids in groups for each in ids))
    heirs: dict[str, Document] = {}
    for ids in groups:
        heirs |= await _heirs([stored[each].document for each in ids if each in stored], corpus)
    copies = {each for each, heir in heirs.items() if heir.sha256 == stored[each].document.sha256}
    findings = await asyncio.to_thread(lambda: list(_moved(gathered.findings, heirs, copies)))
    sources = (source_of(heirs[each.ref]) if each.ref in heirs else each for each in gathered.sources)
    # A section keeps the address that it was asked for by, which tells an audit where each link led.
    retrieved = (
        each.replace(document_id=heirs[each.document_id].id) if each.document_id in copies else each
        for each in gathered.retrieved
    )
    return gathered.replace(findings=tuple(findings), sources=tuple(dict.fromkeys(sources)), retrieved=tuple(retrieved))


async def _heirs(documents: Sequence[Document], corpus: Corpus) -> dict[str, Document]:
    """By each document's id, the one that stands for it."""
    pages: dict[str, Document] = {}
    for document in documents:
        if document.form is Form.PAGE:
            pages.setdefault(document.sha256, document)
    if documents and not pages:
        (joined,) = await corpus.store.put(corpus.tenant_id, [_joined(documents)])
        pages[joined.sha256] = joined
    return {each.id: pages.get(each.sha256) or next(iter(pages.values())) for each in documents}


def _joined(snippets: Sequence[Document]) -> Document:
    texts = list(dict.fromkeys(each.text for each in snippets))
    distinct = (text for text in texts if not any(text in other for other in texts if other != text))
    published = next((each.published for each in snippets if each.published), None)
    return snippets[0].replace(text="\n\n".join(distinct), published=published)


def _moved(findings: Sequence[Finding], heirs: Mapping[str, Document], copies: set[str]) -> Iterator[Finding]:
    """What a snippet said and the page itself does not is no finding."""
    seen = set()
    for finding in findings:
        heir = heirs.get(finding.source_ref)
        if heir and heir.id != finding.source_ref:
            same_text = finding.source_ref in copies
            quote = quote_at(heir, finding.start, finding.end) if same_text else locate(heir, finding.quote)
            if quote is None:
                continue
            finding = finding.replace(**dict(quote))
        place = (finding.question_ref, finding.source_ref, finding.start, finding.end)
        if not (heir and place in seen):
            seen.add(place)
            yield finding
