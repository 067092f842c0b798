"""Training examples, built from labelled rows as the judge would see them. Held-out rows are never read."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import sets
from benchmarks.calibration.scores import readings_of, relevance_of
from citeproof_cli.evaluation.sets import CORPUS, Slice, corpus_in
from citeproof_contracts.documents import Content
from citeproof_contracts.evidence import Finding, Quote, Stance
from citeproof_gather.findings import most_promising, quotes_by_place
from citeproof_gather.library.store import Stored
from citeproof_gather.search.corpus import Section
from citeproof_gather.search.keywords import KeywordIndex
from citeproof_judgement.agreement import disagreement
from citeproof_judgement.answering.context import in_context
from citeproof_judgement.answering.terms import coverage
from citeproof_judgement.judging.calibration import Signals
from citeproof_judgement.judging.citing import candidates, cited
from citeproof_judgement.judging.drafts import plain
from citeproof_judgement.judging.grounding import Grounding
from citeproof_judgement.judging.stances import passages_on
from citeproof_judgement.text import quotes_in

_SECTIONS, _QUOTES, _PASSAGES = 6, 30, 5


class Example(NamedTuple):
    signals: Signals
    stance: Stance


def tuning_rows(path: Path) -> list[dict[str, Any]]:
    return [row for row in sets.rows(path) if Slice.TUNING.has(row["id"])]


async def _findings(statement: str, quotes: Sequence[Quote]) -> list[Finding]:
    scores = await relevance_of(statement, quotes)
    return [Finding(**dict(q), ref="", question_ref="", relevance=s) for q, s in zip(quotes, scores, strict=True)]


async def grounding_examples(rows: Iterable[dict[str, Any]]) -> AsyncIterator[Example]:
    """Yield an example for each sentence that passes the rules, since the judge sees no others."""
    for row in rows:
        sentence = plain(row["sentence"])
        documents = (Stored.of("", Content(text=text)).document for text in row["passages"])
        quotes = candidates(sentence, [quote for document in documents for quote in quotes_in(document)])
        request = Grounding(sentence, tuple(cited(sentence, await _findings(sentence, quotes))))
        if quotes and not disagreement(sentence, request.read):
            stance = Stance.SUPPORTS if row["supported"] else Stance.NEUTRAL
            yield Example(request.signals(await readings_of(request)), stance)


def searcher_of(folder: Path) -> Callable[[str, int], list[Section]]:
    """Return a keyword search function over a set's corpus, which needs no database."""
    stored = {
        each.document.id: each for each in (Stored.of("", r.content) for r in corpus_in(folder / CORPUS).values())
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
    search = searcher_of(folder)
    for row in tuning_rows(folder / "claims.jsonl"):
        claim, labels = row["claim"], {each["doc_id"]: Stance(each["label"]) for each in row["evidence"]}
        sections = search(claim, _SECTIONS)
        places, documents = quotes_by_place(sections), {each.document.id: each.document for each in sections}
        quotes = most_promising(places, coverage(claim, [in_context(quote) for quote in places]), _QUOTES)
        for passage in passages_on(claim, await _findings(claim, quotes), _PASSAGES):
            if passage.probes:
                document = documents[passage.quotes[0].source_ref]
                stance = labels.get(document.external_id, Stance.NEUTRAL)
                yield Example(passage.signals(await readings_of(passage)), stance)
