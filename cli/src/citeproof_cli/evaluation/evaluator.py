"""The evaluator, which sends a labelled set's rows to the API and scores the results."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from citeproof_cli import output
from citeproof_cli.batches import map_in_order
from citeproof_cli.evaluation import desks, measures, short_answers
from citeproof_cli.evaluation.memos import score_sentence
from citeproof_cli.evaluation.sets import Case, ClaimCase, ExpectationCase, GroundingCase, QuestionCase, documents_named
from citeproof_cli.runner import Fields, run_many
from citeproof_client import Client
from citeproof_client.files import list_files
from citeproof_client.uploads import read_limited
from citeproof_contracts.claims import Verdict
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.report import Report
from citeproof_contracts.runs import PUBLISHED, Status
from citeproof_contracts.search import SearchResult

_SEARCHES_AT_ONCE = 4
# Several sections may be of one document, and the measure counts documents.
_SECTIONS = 5 * measures.TOP

Item = TypeVar("Item")


class Outcome(NamedTuple):
    """The result for one row. If the row has no result, `error` says why and the row counts as wrong."""

    case: Case
    given: object
    right: float
    error: str | None = None
    report: Report | None = None
    marks: measures.Marks = MappingProxyType({})
    correction: str | None = None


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
        return self._index(self.corpus, read_limited(self.corpus))

    def _desk_collections(self, folders: Iterable[Path]) -> dict[Path, str]:
        def index(files: Path) -> str:
            hashes = {str(file): hashlib.sha256(read_limited(file)).hexdigest() for file in list_files(files)}
            return self._index(files, json.dumps(hashes).encode())

        return {desk: index(desk.resolve() / desks.FILES) for desk in dict.fromkeys(folders)}

    def _index(self, path: Path, content: bytes) -> str:
        """Index a corpus or a folder, and return its collection's name.

        The name comes from the content's hash, so it is indexed once and never mixes with the user's collections.
        """
        name = f"eval-{hashlib.sha256(content).hexdigest()[:12]}"
        output.say(f"Indexing {path} as the collection {name}")
        added = self.client.add(path, collection=name)
        if lost := next((each for each in added if each.status != "ready"), None):
            raise CiteproofError(Code.INVALID_INPUT, f"{path}: {lost.external_id}: {lost.reason}")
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
        documents = documents_named(cases, self.corpus)
        searching = any(case.documents is None and not case.doc_ids for case in cases)
        shared = {"collection": self.collection} if searching else {}

        def fields_of(case: ClaimCase) -> Fields:
            own = case.model_dump(include={"claim", "documents", "min_sources"}, exclude_none=True)
            scope = {"documents": [documents[i] for i in case.doc_ids]} if case.doc_ids else shared
            return own if "documents" in own else {**scope, **own}

        reports = list(self._reports("check", cases, fields_of))
        outcomes = [
            _outcome(case, report, report.verdict, report.verdict is case.label)._replace(
                marks=measures.statement_marks(measures.GOLD_OF_LABEL.get(case.label), report.verdict)
            )
            for case, report in reports
        ]
        shares = measures.shares(measures.STATEMENT_MEASURES, (outcome.marks for outcome in outcomes))
        return shares | measures.verdict_measures([(case.label, report.verdict) for case, report in reports]), outcomes

    def memos(self, cases: Sequence[desks.MemoSentence]) -> Scored:
        collections = self._desk_collections(case.desk for case in cases)
        requests = {desk: {"draft": desks.read_memo(desk), "collection": name} for desk, name in collections.items()}
        reports = dict(self._reports("check", list(requests), requests.__getitem__))
        outcomes = []
        for case in cases:
            scored = score_sentence(case, reports[case.desk])
            outcome = _outcome(case, reports[case.desk], scored.verdict, scored.right)
            outcomes.append(outcome._replace(marks=scored.marks, correction=scored.correction))
        return measures.shares(measures.MEMO_MEASURES, (outcome.marks for outcome in outcomes)), outcomes

    def expectations(self, cases: Sequence[ExpectationCase]) -> Scored:
        def fields_of(case: ExpectationCase) -> Fields:
            return case.model_dump(include={"claim", "draft", "documents"}, exclude_none=True)

        outcomes = []
        for case, report in self._reports("check", cases, fields_of):
            verdict = _last_verdict(report, case.draft) if case.draft else report.verdict
            outcomes.append(_outcome(case, report, verdict, case.is_met_by(verdict)))
        return {"as_expected": measures.mean_or_none(outcome.right for outcome in outcomes)}, outcomes

    def questions(self, cases: Sequence[QuestionCase]) -> Scored:
        documents = documents_named(cases, self.corpus) if self.scoped else {}
        collections = self._desk_collections(case.desk for case in cases if isinstance(case, desks.DeskQuestion))

        def scope_of(case: QuestionCase) -> Fields:
            if isinstance(case, desks.DeskQuestion):
                return {"collection": collections[case.desk]}
            if self.scoped and case.doc_ids:
                return {"documents": [documents[i] for i in case.doc_ids]}
            return {"collection": self.collection}

        scopes = {case: scope_of(case) for case in cases}

        def fields_of(case: QuestionCase) -> Fields:
            return {"question": case.question, **scopes[case]}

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
        if not (judged := [case for case in cases if case.evidence and not case.doc_ids]):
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
        self, kind: str, cases: Sequence[Item], fields_of: Callable[[Item], Fields]
    ) -> Iterator[tuple[Item, Report]]:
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
    MEMOS = "memos"
    EXPECTATIONS = "expectations"


TASKS: dict[Task, tuple[type[Case], Callable[[Evaluator, Any], Scored]]] = {
    Task.CLAIMS: (ClaimCase, Evaluator.claims),
    Task.SEARCH: (ClaimCase, Evaluator.search),
    Task.GROUNDING: (GroundingCase, Evaluator.grounding),
    Task.MEMOS: (desks.MemoSentence, Evaluator.memos),
    Task.EXPECTATIONS: (ExpectationCase, Evaluator.expectations),
    Task.QUESTIONS: (QuestionCase, Evaluator.questions),
}


def _cited_external_ids(report: Report) -> set[str | None]:
    """Return the external ids of the documents that the report's sentences cite."""
    refs = {ref for section in report.sections for sentence in section.sentences for ref in sentence.claim_refs}
    cited = {item.source_ref for claim in report.claims if claim.ref in refs for item in claim.evidence}
    return {source.external_id for source in report.sources if source.ref in cited}


def _last_verdict(report: Report, draft: str) -> Verdict | None:
    """Return the verdict on a draft's last sentence, if that was checked."""
    sentences = (sentence for section in report.sections for sentence in section.sentences)
    return next((s.verdict for s in sentences if s.end and not any(map(str.isalnum, draft[s.end :]))), None)


def _outcome(case: Case, report: Report, given: object, right: bool) -> Outcome:
    if report.status in PUBLISHED:
        return Outcome(case, given, right, report=report)
    return Outcome(case, None, False, report.error.message if report.error else report.status, report)


def _with_progress(results: Iterable[tuple[Item, Any]], total: int) -> Iterator[tuple[Item, Any]]:
    for done, result in enumerate(results, 1):
        if sys.stderr.isatty():
            print(f"\r{done:,} of {total:,}", end="\n" * (done == total), file=sys.stderr, flush=True)
        yield result
