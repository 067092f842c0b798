"""Turns labelled rows into the pairs that the judge would read. Held-out rows are never read."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import sets
from benchmarks.calibration.scores import cached_findings
from citeproof_cli.evaluation.sets import CORPUS, Slice, read_corpus
from citeproof_contracts.documents import Content
from citeproof_contracts.evidence import Stance
from citeproof_gather.findings import quotes_with_section_rank, shortlist_quotes
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.search.corpus import Section
from citeproof_gather.search.keywords import KeywordIndex
from citeproof_judgement.agreement import disagreement
from citeproof_judgement.answers.context import text_with_context
from citeproof_judgement.drafts.markup import plain
from citeproof_judgement.judge.citations import candidates, cited
from citeproof_judgement.judge.selection import Pair, Passage, cited_passage, select_passages
from citeproof_text import quotes_in, sentences_of
from citeproof_text.terms import term_coverage, terms_of
from tests.judgement.traps import traps_in

Row = dict[str, Any]

_SECTIONS, _QUOTES, _PASSAGES = 6, 30, 2
# What a false sentence's kind says of its stance. Any other kind is known only not to be supported.
_KINDS = {
    Stance.CONTRADICTS: "wrong_number wrong_scale negation wrong_direction incompatible swapped_roles",
    Stance.NEUTRAL: """
        unrelated other_entity other_measure other_year forecast forecast_as_fact allegation allegation_or_myth_as_fact
        extra_clause invented_cause superlative invented_superlative hedge dropped_hedge dropped_population
    """,
}
_STANCE_OF_KIND = {kind: stance for stance, kinds in _KINDS.items() for kind in kinds.split()}


class Example(NamedTuple):
    """`stance` is None for a pair that is not supported, but may be either neutral or contradicted."""

    pair: Pair
    stance: Stance | None
    weight: float
    refused_by_rules: bool = False


def tuning_rows(path: Path) -> list[Row]:
    return [row for row in sets.rows(path) if Slice.TUNING.has(row["id"])]


def trap_rows(files: Iterable[Path]) -> list[Row]:
    return [trap._asdict() | {"supported": trap.supported} for file in sorted(files) for trap in traps_in(file)]


async def passage_cited_by(row: Row) -> Passage:
    """Return what `ground` would have the judge read for a row."""
    sentence = plain(row["sentence"])
    documents = (StoredDocument.of("", Content(text=text)).document for text in row["passages"] if text.strip())
    quotes = candidates(sentence, [quote for document in documents for quote in quotes_in(document)])
    return cited_passage(sentence, cited(sentence, await cached_findings(sentence, quotes)))


async def grounding_examples(
    rows: Iterable[Row], *, true: float, false: float, otherwise: Stance | None = None
) -> AsyncIterator[Example]:
    """Yield an example for each row, weighted by its label. `otherwise` is the stance of a false row of no kind."""
    for row in rows:
        if (passage := await passage_cited_by(row)).quotes:
            stance = Stance.SUPPORTS if row["supported"] else _STANCE_OF_KIND.get(row.get("kind", ""), otherwise)
            yield _example(passage, stance, true if row["supported"] else false)


def _example(passage: Passage, stance: Stance | None, weight: float) -> Example:
    return Example(passage.pair, stance, weight, bool(disagreement(passage.statement, passage.quotes)))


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


async def claim_examples(folder: Path, *, sided: float, neutral: float, unlabelled: float) -> AsyncIterator[Example]:
    """Yield the passages that a search finds for each claim, with their documents' labels.

    A passage that lacks its document's rationale is left out. One whose document has no label is taken as neutral.
    """
    search = keyword_searcher(folder)
    for row in tuning_rows(folder / "claims.jsonl"):
        claim, sections = row["claim"], search(row["claim"], _SECTIONS)
        places = quotes_with_section_rank(sections)
        ids = {section.document.id: section.document.external_id for section in sections}
        quotes = shortlist_quotes(places, term_coverage(claim, [text_with_context(quote) for quote in places]), _QUOTES)
        for passage in select_passages(claim, await cached_findings(claim, quotes), _PASSAGES):
            entries = [entry for entry in row["evidence"] if entry["doc_id"] == ids[passage.quotes[0].source_ref]]
            rationale = [sentence for entry in entries for sentence in entry["sentences"]]
            if not rationale:
                yield _example(passage, Stance.NEUTRAL, neutral if entries else unlabelled)
            elif any(each.quote in text or text in each.quote for each in passage.quotes for text in rationale):
                yield _example(passage, Stance(entries[0]["label"]), sided)


def same_subject_examples(corpus: Path, *, weight: float) -> Iterator[Example]:
    """Yield, as neutral, each document's shortest sentence beside the two others that are most like it.

    Entailment models take any two facts about one subject for a contradiction, and these teach the head otherwise.
    """
    for document in sets.rows(corpus):
        prose = (line for line in document["text"].split("\n") if "|" not in line and "\t" not in line)
        sentences = [s for line in prose for s in sentences_of(line) if 50 <= len(s) <= 260 and s.endswith(".")]
        if len(sentences) >= 3:
            shortest = min(sentences, key=len)
            wanted = terms_of(shortest)
            shared = {other: len(wanted & terms_of(other)) for other in sentences if other != shortest}
            nearest = sorted(shared, key=lambda other: -shared[other])[:2]
            premise = " ".join(sentence for sentence in sentences if sentence in nearest)
            if 0 < len(wanted & terms_of(premise)) <= 0.7 * len(wanted):
                yield Example((premise, shortest), Stance.NEUTRAL, weight)
