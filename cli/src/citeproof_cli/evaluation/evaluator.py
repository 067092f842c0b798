"""The evaluator, which sends a labelled set's rows to the API and scores the results."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from citeproof_cli import output
from citeproof_cli.batches import map_in_order
from citeproof_cli.evaluation import measures, short_answers
from citeproof_cli.evaluation.sets import AnyCase, Case, ClaimCase, GroundingCase, QuestionCase, read_corpus
from citeproof_cli.runner import Fields, run_many
from citeproof_client import Client
from citeproof_client.uploads import read_limited
from citeproof_contracts.claims import Verdict
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.report import Report
from citeproof_contracts.runs import PUBLISHED, Status
from citeproof_contracts.search import SearchResult

_SEARCHES_AT_ONCE = 4
# Several sections may be of one document, and the measure counts documents.
_SECTIONS = 5 * measures.TOP


class Outcome(NamedTuple):
    """The result for one row. If the row has no result, `error` says why and the row counts as wrong."""

    case: Case
    given: object
    right: float
    error: str | None = None
    report: Report | None = None


Scored = tuple[measures.Measures, list[Outcome]]


@dataclass(frozen=True)
class Evaluator:
    """Runs and scores each kind of task. With `scoped`, a question reads only the documents in its `doc_ids`."""

    client: Client
    corpus: Path
    depth: str = "standard"
    scoped: bool = False

    @cached_property
    def collection(self) -> str:
        """Index the corpus and return its collection's name.

        The name comes from the content's hash, so it is indexed once and never mixes with the user's collections.
        """
        name = f"eval-{hashlib.sha256(read_limited(self.corpus)).hexdigest()[:12]}"
        output.say(f"Indexing {self.corpus} as the collection {name}")
        added = self.client.add(self.corpus, collection=name)
        if lost := next((each for each in added if each.status != "ready"), None):
            raise CiteproofError(Code.INVALID_INPUT, f"{self.corpus}: {lost.external_id}: {lost.reason}")
        for _ in self.client.embedding(name):
            pass
        return name

    def grounding(self, cases: Sequence[GroundingCase]) -> Scored:
        outcomes, pairs = [], []
        for case, report in self._reports("ground", cases, lambda c: {"sentence": c.sentence, "passages": c.passages}):
            kept = report.verdict is Verdict.SUPPORTED
            pairs.append((case.supported, kept if report.verdict else not case.supported))
            given = report.removed[0].reason if report.removed else report.verdict
            outcomes.append(_outcome(case, report, given, kept == case.supported))
        return measures.grounding_measures(pairs), outcomes

    def claims(self, cases: Sequence[ClaimCase]) -> Scored:
        shared = {"collection": self.collection} if any(case.documents is None for case in cases) else {}

        def fields_of(case: ClaimCase) -> Fields:
            own = case.model_dump(include={"claim", "documents", "min_sources"}, exclude_none=True)
            return own if "documents" in own else shared | own

        reports = list(self._reports("check", cases, fields_of))
        outcomes = [_outcome(case, report, report.verdict, report.verdict is case.label) for case, report in reports]
        return measures.verdict_measures([(case.label, report.verdict) for case, report in reports]), outcomes

    def questions(self, cases: Sequence[QuestionCase]) -> Scored:
        documents = read_corpus(self.corpus) if self.scoped else {}
        if unknown := self.scoped and next((i for case in cases for i in case.doc_ids if i not in documents), None):
            raise CiteproofError(Code.INVALID_INPUT, f"{self.corpus}: has no document {unknown}")
        shared = {} if self.scoped and all(case.doc_ids for case in cases) else {"collection": self.collection}

        def fields_of(case: QuestionCase) -> Fields:
            scope = {"documents": [documents[i] for i in case.doc_ids]} if self.scoped and case.doc_ids else shared
            return {"question": case.question, **scope}

        outcomes = []
        names = (
            *("right", "wrong", "figures_right", "figures_wrong"),
            *("answer_found", "answered", "gold_cited", "refusal", "refusal_near_miss"),
        )
        groups: dict[str, list[float]] = {name: [] for name in names}
        for case, report in self._reports("brief", cases, fields_of):
            answer = [s.text for section in report.sections if section.key == "answer" for s in section.sentences]
            if case.answerable:
                enough = any if case.scale is None else all
                right = bool(report.answered) and enough(
                    measures.contains_answer(answer, gold) for gold in case.answers
                )
                exact = bool(report.short_answer and short_answers.is_right(report.short_answer, case))
                for prefix in ("", "figures_") if short_answers.is_one_figure(case) else ("",):
                    groups[f"{prefix}right"].append(exact)
                    groups[f"{prefix}wrong"].append(bool(report.short_answer) and not exact)
                groups["answer_found"].append(right)
                groups["answered"].append(bool(report.answered))
                if case.doc_ids:
                    groups["gold_cited"].append(not _cited_external_ids(report).isdisjoint(case.doc_ids))
                right = exact if report.short_answer else right
            else:
                right = report.answered is False
                groups["refusal_near_miss" if case.kind == "near_miss" else "refusal"].append(right)
            given = report.short_answer.text if report.short_answer else answer if report.answered else None
            outcomes.append(_outcome(case, report, given, right))
        return {name: measures.mean_or_none(values) for name, values in groups.items()}, outcomes

    def search(self, cases: Sequence[ClaimCase]) -> Scored:
        if not (judged := [case for case in cases if case.evidence]):
            return {}, []
        collection = self.collection

        def search(case: ClaimCase) -> SearchResult:
            return self.client.search(case.claim, collection=collection, top=_SECTIONS)

        outcomes = []
        for case, result in _with_progress(map_in_order(judged, search, _SEARCHES_AT_ONCE), len(judged)):
            if isinstance(result, CiteproofError):
                outcomes.append(Outcome(case, None, 0, result.message))
                continue
            ranked = list(dict.fromkeys(hit.external_id for hit in result.hits))[: measures.TOP]
            outcomes.append(Outcome(case, ranked, measures.ndcg(ranked, {each.doc_id for each in case.evidence})))
        return {"ndcg_at_10": measures.mean_or_none(outcome.right for outcome in outcomes)}, outcomes

    def _reports(
        self, kind: str, cases: Sequence[AnyCase], fields_of: Callable[[AnyCase], Fields]
    ) -> Iterator[tuple[AnyCase, Report]]:
        with closing(run_many(self.client, kind, cases, fields_of, self.depth)) as results:
            for case, result in _with_progress(results, len(cases)):
                if isinstance(result, CiteproofError):
                    result = Report(run_id=None, kind=kind, status=Status.REJECTED, error=result.failure)
                yield case, result


class Task(StrEnum):
    CLAIMS = "claims"
    SEARCH = "search"
    GROUNDING = "grounding"
    QUESTIONS = "questions"


TASKS: dict[Task, tuple[type[Case], Callable[[Evaluator, Any], Scored]]] = {
    Task.CLAIMS: (ClaimCase, Evaluator.claims),
    Task.SEARCH: (ClaimCase, Evaluator.search),
    Task.GROUNDING: (GroundingCase, Evaluator.grounding),
    Task.QUESTIONS: (QuestionCase, Evaluator.questions),
}


def _cited_external_ids(report: Report) -> set[str | None]:
    """Return the external ids of the documents that the report's sentences cite."""
    refs = {ref for section in report.sections for sentence in section.sentences for ref in sentence.claim_refs}
    cited = {item.source_ref for claim in report.claims if claim.ref in refs for item in claim.evidence}
    return {source.external_id for source in report.sources if source.ref in cited}


def _outcome(case: Case, report: Report, given: object, right: bool) -> Outcome:
    if report.status in PUBLISHED:
        return Outcome(case, given, right, report=report)
    return Outcome(case, None, False, report.error.message if report.error else report.status, report)


def _with_progress(results: Iterable[tuple[AnyCase, Any]], total: int) -> Iterator[tuple[AnyCase, Any]]:
    for done, result in enumerate(results, 1):
        if sys.stderr.isatty():
            print(f"\r{done:,} of {total:,}", end="\n" * (done == total), file=sys.stderr, flush=True)
        yield result
