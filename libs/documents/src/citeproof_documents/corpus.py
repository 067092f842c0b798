"""The reader for corpora: one document in each row of JSON Lines or of a JSON array."""

import json
import re
from collections.abc import Iterable, Iterator

from pydantic import ValidationError

from citeproof_contracts.documents import Content, CorpusRow, Unreadable
from citeproof_contracts.errors import CiteproofError
from citeproof_documents.file import UnreadableReason
from citeproof_documents.json_syntax import starts_one_value, syntax_fault

_ROW_FIELDS = (re.compile(r'"id"\s*:'), re.compile(r'"text"\s*:'))


def read_corpus(name: str, text: str) -> list[Content | Unreadable]:
    """Return an item for each row. A bad row does not affect the others, and an exact duplicate is skipped."""
    items: list[Content | Unreadable] = []
    first: dict[str | None, tuple[str, Content]] = {}
    for place, row in _rows(text):
        item = _read_row(f"{name}, {place}", row)
        if isinstance(item, Unreadable):
            items.append(item)
        elif item.external_id not in first:
            first[item.external_id] = (place, item)
            items.append(item)
        elif first[item.external_id][1] != item:
            detail = f"{name}, {place}: id: {first[item.external_id][0]} has the same id and other content"
            items.append(
                Unreadable(external_id=item.external_id, code=UnreadableReason.DUPLICATE_ID.value, detail=detail)
            )
    return items


def is_corpus(text: str) -> bool:
    """Whether this is JSON whose first row has a corpus row's fields."""
    if not text.lstrip().startswith(("{", "[")):
        return False
    _, row = next(iter(_rows(text)), ("", None))
    return isinstance(row, dict) and {"id", "text"} <= row.keys()


def is_malformed_corpus(text: str) -> bool:
    """Whether this is meant as a corpus row or an array of them, and is no valid JSON."""
    has_rows = starts_one_value(text) and all(field.search(text) for field in _ROW_FIELDS)
    return has_rows and isinstance(_parse_json(text), json.JSONDecodeError)


def _rows(text: str) -> Iterable[tuple[str, object]]:
    whole = _parse_json(text)
    if isinstance(whole, list):
        return ((f"row {number}", row) for number, row in enumerate(whole, 1))
    if isinstance(whole, json.JSONDecodeError) and starts_one_value(text):
        return [(f"line {whole.lineno}", whole)]
    return [("line 1", whole)] if isinstance(whole, dict) else _lines(text)


def _lines(text: str) -> Iterator[tuple[str, object]]:
    # Not splitlines(): U+2028 is legal inside a JSON string.
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield f"line {number}", _parse_json(line)


def _parse_json(text: str) -> object:
    """Return the parsed value, or the error if the text is not JSON."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        return error


def _read_row(place: str, row: object) -> Content | Unreadable:
    if isinstance(row, json.JSONDecodeError):
        return _invalid(None, f"{place}: {syntax_fault(row)}")
    if not isinstance(row, dict):
        return _invalid(None, f'{place}: is not an object with "id" and "text"')
    try:
        return CorpusRow.model_validate(row).content
    except ValidationError as error:
        errors = error.errors()
        has_id = all(found["loc"] != ("id",) for found in errors)
        external_id = CorpusRow(id=row["id"], text=place).id if has_id else None
        return _invalid(external_id, f"{place}: {CiteproofError.invalid(errors).message}")


def _invalid(external_id: str | None, detail: str) -> Unreadable:
    return Unreadable(external_id=external_id, code=UnreadableReason.INVALID_ROW.value, detail=detail)
