"""Labelled sets: their row formats, and how rows are read and selected."""

import hashlib
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, ValidationError

from citeproof_cli.batches import read_rows
from citeproof_contracts.claims import Verdict
from citeproof_contracts.documents import CorpusRow
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.values import ONE_LINE, Value

CORPUS = "corpus.jsonl"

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
    min_sources: int | None = None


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
        return self is Slice.ALL or (_id_hash(row_id) % 3 == 0) == (self is Slice.HELD_OUT)


_CASE_TYPES: dict[str, type[Case]] = {"claim": ClaimCase, "sentence": GroundingCase, "question": QuestionCase}
AnyCase = TypeVar("AnyCase", bound=Case)


def _id_hash(row_id: str) -> int:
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
    shape = next((shape for field, shape in _CASE_TYPES.items() if field in (rows[0].fields or {})), None)
    if shape is None:
        raise CiteproofError(
            Code.INVALID_INPUT, f"{path}: line {rows[0].line}: has no `claim`, `sentence` or `question`"
        )
    return [
        _parse_row(
            shape, row.fields and {"id": row.line, "label": row.fields.get("verdict"), **row.fields}, path, row.line
        )
        for row in rows
    ]


def read_corpus(path: Path) -> dict[str, CorpusRow]:
    documents = (_parse_row(CorpusRow, row.fields, path, row.line) for row in read_rows(path))
    return {document.id: document for document in documents}


def _parse_row(shape: type[Shape], fields: object, path: Path, line: int) -> Shape:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        cause = CiteproofError.invalid(error.errors()).message if fields is not None else "is not a JSON object"
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: line {line}: {cause}") from None


def select_cases(cases: Sequence[AnyCase], part: Slice, limit: int | None) -> list[AnyCase]:
    """Select the cases in a slice. `limit` takes a fixed sample by hash, since files are often sorted by label."""
    inside = [case for case in cases if part.has(case.id)]
    return sorted(inside, key=lambda case: _id_hash(case.id))[:limit] if limit else inside
