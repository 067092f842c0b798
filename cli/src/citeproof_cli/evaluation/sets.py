"""Labelled sets: their row formats, and how rows are read and selected."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, ValidationError

from citeproof_cli import output
from citeproof_cli.batches import Row, read_rows
from citeproof_contracts.claims import Verdict
from citeproof_contracts.documents import CorpusRow
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.values import ONE_LINE, Value

CORPUS = "corpus.jsonl"
_EXPECTED = re.compile(rf"^(?:last sentence )?(?P<negated>not )?(?P<verdict>{'|'.join(Verdict)})\b")

Id = Annotated[str, Field(coerce_numbers_to_str=True), ONE_LINE]
Shape = TypeVar("Shape", bound=Value)


class Case(Value):
    id: Id
    kind: str | None = Field(default=None, description="Groups the results. It is never an input.")


class Rationale(Value):
    doc_id: Id


class ClaimCase(Case):
    claim: str
    label: Verdict
    evidence: tuple[Rationale, ...] = ()
    documents: tuple[CorpusRow, ...] | None = None
    doc_ids: tuple[Id, ...] = Field(default=(), description="If given, the only documents of the corpus that it reads.")
    min_sources: int | None = None


class ExpectationCase(Case):
    """A claim, or a draft's last sentence, with a verdict that it must get or must not get."""

    claim: str | None = None
    draft: str | None = None
    documents: tuple[CorpusRow, ...]
    expected: str = Field(pattern=_EXPECTED.pattern)

    def is_met_by(self, verdict: Verdict | None) -> bool:
        expected = _EXPECTED.match(self.expected)
        return bool(expected and verdict and (verdict == expected["verdict"]) != bool(expected["negated"]))


class GroundingCase(Case):
    sentence: str
    passages: tuple[str, ...]
    supported: bool


class QuestionCase(Case):
    question: str
    answerable: bool
    answers: tuple[Annotated[str, Field(coerce_numbers_to_str=True)], ...] = ()
    doc_ids: tuple[Id, ...] = ()
    scale: str | None = Field(default=None, description="If present, `answers` are the parts of one answer.")


class Slice(StrEnum):
    ALL = "all"
    HELD_OUT = "held-out"
    TUNING = "tuning"

    def has(self, row_id: str) -> bool:
        """Return whether a row is in this slice. A third of the rows are held out, by a stable hash of the id."""
        return self is Slice.ALL or (id_hash(row_id) % 3 == 0) == (self is Slice.HELD_OUT)


_CASE_TYPES: dict[str, type[Case]] = {"claim": ClaimCase, "sentence": GroundingCase, "question": QuestionCase}
AnyCase = TypeVar("AnyCase", bound=Case)


def id_hash(row_id: str) -> int:
    return int(hashlib.sha256(row_id.encode()).hexdigest(), 16)


def case_files(path: Path) -> list[Path]:
    files = [file for file in sorted(path.glob("*.jsonl")) if file.name != CORPUS] if path.is_dir() else [path]
    if not files:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: has no .jsonl file of claims, sentences or questions")
    return files


def read_cases(path: Path) -> list[Case]:
    """Read a file of cases, whose type is inferred from the first row's fields.

    Any bad row is an error, because a score that left it out would mislead.
    """
    rows = read_rows(path)
    first = rows[0].fields or {}
    if "expected" in first and not {"label", "verdict", "supported", "answerable"} & first.keys():
        return _expectations(rows, path)
    shape = next((shape for field, shape in _CASE_TYPES.items() if field in first), None)
    if shape is None:
        raise CiteproofError(
            Code.INVALID_INPUT, f"{path}: line {rows[0].line}: has no `claim`, `sentence` or `question`"
        )
    return [
        parse_row(
            shape, row.fields and {"id": row.line, "label": row.fields.get("verdict"), **row.fields}, path, row.line
        )
        for row in rows
    ]


def _expectations(rows: Sequence[Row], path: Path) -> list[Case]:
    """Read rows that say what they expect in words. Those of a question name no verdict, so they cannot be scored."""
    checks = [row for row in rows if "question" not in (row.fields or {})]
    if questions := len(rows) - len(checks):
        output.say(f"{path}: questions with `expected` cannot be scored; {questions} left out")
    return [parse_row(ExpectationCase, row.fields and {"id": row.line, **row.fields}, path, row.line) for row in checks]


def documents_named(cases: Sequence[ClaimCase | QuestionCase], corpus: Path) -> dict[str, CorpusRow]:
    """Return the corpus, if any case has `doc_ids`, having made sure that it has them all."""
    named = [doc_id for case in cases for doc_id in case.doc_ids]
    documents = read_corpus(corpus) if named else {}
    if unknown := next((doc_id for doc_id in named if doc_id not in documents), None):
        raise CiteproofError(Code.INVALID_INPUT, f"{corpus}: has no document {unknown}")
    return documents


def read_corpus(path: Path) -> dict[str, CorpusRow]:
    documents = (parse_row(CorpusRow, row.fields, path, row.line) for row in read_rows(path))
    return {document.id: document for document in documents}


def parse_row(shape: type[Shape], fields: object, path: Path, line: int) -> Shape:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        cause = CiteproofError.invalid(error.errors()).message if fields is not None else "is not a JSON object"
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: line {line}: {cause}") from None


def select_cases(cases: Sequence[AnyCase], part: Slice, limit: int | None, corpus: Path) -> list[AnyCase]:
    """Select the cases in a slice. `limit` takes a fixed sample by hash, since files are often sorted by label."""
    claims = [case for case in cases if isinstance(case, ClaimCase) and case.doc_ids]
    companies = _companies(documents_named(claims, corpus))

    def key(case: Case) -> str:
        return companies[case.doc_ids[0]] if isinstance(case, ClaimCase) and case.doc_ids else case.id

    inside = [case for case in cases if part.has(key(case))]
    return sorted(inside, key=lambda case: id_hash(case.id))[:limit] if limit else inside


def _companies(documents: Mapping[str, CorpusRow]) -> dict[str, str]:
    """Return each document's company: its id up to the first hyphen. All claims on a company fall in one slice.

    Documents with the same text count as the one with the greatest id, as a filing may be listed under two tickers.
    """
    greatest = {documents[doc_id].text: doc_id for doc_id in sorted(documents)}
    return {doc_id: greatest[document.text].partition("-")[0] for doc_id, document in documents.items()}
