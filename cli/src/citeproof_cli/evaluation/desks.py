"""Desks: folders that each hold source files, a memo about them, and a label for each sentence of the memo."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from citeproof_cli.batches import read_rows
from citeproof_cli.evaluation.measures import Gold
from citeproof_cli.evaluation.sets import Case, QuestionCase, Shape, Slice, id_hash, parse_row
from citeproof_cli.text_files import read_content
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.report import Report, Sentence
from citeproof_documents.drafts import read_draft

FILES, MEMO, GOLD, QUESTIONS = "files", "memo.md", "gold.jsonl", "questions.jsonl"


class MemoSentence(Case):
    desk: Path
    text: str = Field(pattern=r"\S")
    gold: Gold
    right_value: Annotated[str, Field(coerce_numbers_to_str=True)] | None = Field(
        default=None, validation_alias="right", description="What a wrong sentence should have said."
    )
    span: tuple[int, int] = Field(default=(0, 0), description="Where the memo has it.")

    def checked_in(self, report: Report) -> list[Sentence]:
        """Return the report's sentences that overlap this one and have a verdict. It may split the memo otherwise."""
        start, end = self.span
        return [
            sentence
            for section in report.sections
            for sentence in section.sentences
            if sentence.verdict and (sentence.start or 0) < end and start < (sentence.end or 0)
        ]


class DeskQuestion(QuestionCase):
    desk: Path


def desks_in(path: Path) -> list[Path]:
    """Return the folder itself if it is a desk, or else the desks directly inside it."""
    if (path / GOLD).is_file() and (path / MEMO).is_file():
        return [path]
    return sorted(gold.parent for gold in path.glob(f"*/{GOLD}") if (gold.parent / MEMO).is_file())


def select_desks(desks: Sequence[Path], part: Slice, limit: int | None) -> list[Path]:
    """Select whole desks, by name, since a memo is checked as a whole."""
    inside = [desk for desk in desks if part.has(_name(desk))]
    return sorted(inside, key=lambda desk: id_hash(_name(desk)))[:limit] if limit else inside


def read_memo(desk: Path) -> str:
    return read_draft(str(desk / MEMO), read_content(desk / MEMO))


def read_sentences(desk: Path) -> list[MemoSentence]:
    """Read the labels, and find each one's text in the memo. Labels with the same text take its places in order."""
    if not (desk / FILES).is_dir():
        raise CiteproofError(Code.INVALID_INPUT, f"{desk}: has no folder `{FILES}`")
    memo = read_memo(desk)
    placed: dict[tuple[int, int], MemoSentence] = {}
    for line, sentence in _read(MemoSentence, desk, GOLD):
        spans = [match.span() for match in re.finditer(r"\s+".join(map(re.escape, sentence.text.split())), memo)]
        if not (free := [span for span in spans if span not in placed]):
            raise CiteproofError(Code.INVALID_INPUT, f"{desk / GOLD}: line {line}: its `text` is not in {MEMO}")
        # A short sentence may also be the end of a longer one, so look after the previous label first.
        _, previous_end = next(reversed(placed), (0, 0))
        span = next((span for span in free if span[0] >= previous_end), free[0])
        placed[span] = sentence.replace(span=span)
    return list(placed.values())


def read_questions(desk: Path) -> list[DeskQuestion]:
    return [question for _, question in _read(DeskQuestion, desk, QUESTIONS)] if (desk / QUESTIONS).exists() else []


def _read(shape: type[Shape], desk: Path, name: str) -> list[tuple[int, Shape]]:
    def parse(line: int, fields: dict[str, object] | None) -> Shape:
        return parse_row(shape, fields and {"id": f"{_name(desk)}:{line}", **fields, "desk": desk}, desk / name, line)

    return [(row.line, parse(row.line, row.fields)) for row in read_rows(desk / name)]


def _name(desk: Path) -> str:
    return desk.resolve().name
