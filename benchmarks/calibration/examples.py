"""Training examples, built from labelled rows as the judge would see them. Held-out rows are never read."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import sets
from benchmarks.calibration.scores import cached_nli_scores, cached_relevance
from citeproof_cli.evaluation.sets import CORPUS, Slice, read_corpus
from citeproof_contracts.documents import Content
from citeproof_contracts.evidence import Finding, Quote, Stance
from citeproof_gather.findings import quotes_with_section_rank, shortlist_quotes
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.search.corpus import Section
from citeproof_gather.search.keywords import KeywordIndex
from citeproof_judgement.agreement import disagreement
from citeproof_judgement.answers.context import text_with_context
from citeproof_judgement.judge.calibration import Signals
from citeproof_judgement.judge.citations import candidates, cited
from citeproof_judgement.judge.drafts import plain
from citeproof_judgement.judge.entailment import Grounding
from citeproof_judgement.judge.stances import passages_on
from citeproof_text import quotes_in
from citeproof_text.terms import term_coverage

_SECTIONS, _QUOTES, _PASSAGES = 6, 30, 5


class Example(NamedTuple):
    signals: Signals
    stance: Stance


def tuning_rows(path: Path) -> list[dict[str, Any]]:
    return [row for row in sets.rows(path) if Slice.TUNING.has(row["id"])]


async def _findings(statement: str, quotes: Sequence[Quote]) -> list[Finding]:
    scores = await cached_relevance(statement, quotes)
    return [Finding(**dict(q), ref="", question_ref="", relevance=s) for q, s in zip(quotes, scores, strict=True)]


async def grounding_examples(rows: Iterable[dict[str, Any]]) -> AsyncIterator[Example]:
    """Yield an example for each sentence that passes the rules, since the judge sees no others."""
    for row in rows:
        sentence = plain(row["sentence"])
        documents = (StoredDocument.of("", Content(text=text)).document for text in row["passages"])
        quotes = candidates(sentence, [quote for document in documents for quote in quotes_in(document)])
        request = Grounding(sentence, tuple(cited(sentence, await _findings(sentence, quotes))))
        if quotes and not disagreement(sentence, request.read):
            stance = Stance.SUPPORTS if row["supported"] else Stance.NEUTRAL
            yield Example(request.signals(await cached_nli_scores(request)), stance)


def keyword_searcher(folder: Path) -> Callable[[str, int], list[Section]]:
    """Return a keyword search function over a set's corpus, which needs no database."""
    stored = {
        each.document.id: each
        for each in (StoredDocument.of("", r.content) for r in read_corpus(folder / CORPUS).values())
    }
    index = KeywordIndex()
    index.add(stored.values())
    snapshot = index.snapshot()
    return lambda query, top: [
        Section(stored[ref].document, *stored[ref].spans[section], score)
        for (ref, section), score in snapshot.search(query, top)
    ]


async def passage_examples(folder: Path) -> AsyncIterator[Example]:
    """Yield each passage that passes keyword search and the judge's gate, with its document's label for the claim."""
    search = keyword_searcher(folder)
    for row in tuning_rows(folder / "claims.jsonl"):
        claim, labels = row["claim"], {each["doc_id"]: Stance(each["label"]) for each in row["evidence"]}
        sections = search(claim, _SECTIONS)
        places, documents = quotes_with_section_rank(sections), {each.document.id: each.document for each in sections}
        quotes = shortlist_quotes(places, term_coverage(claim, [text_with_context(quote) for quote in places]), _QUOTES)
        for passage in passages_on(claim, await _findings(claim, quotes), _PASSAGES):
            if passage.nli_pairs:
                document = documents[passage.quotes[0].source_ref]
                stance = labels.get(document.external_id, Stance.NEUTRAL)
                yield Example(passage.signals(await cached_nli_scores(passage)), stance)
