"""A batch that is one JSON value, and broken, is refused with the place and the cause."""

import pytest

from citeproof_cli.batches import read_rows
from citeproof_contracts.errors import CiteproofError


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('[\n{"claim": "a"}\n{"claim": "b"}\n]', "line 3: is not valid JSON (Expecting ',' delimiter at column 1)"),
        ('[{"claim": "a"},\n{"claim": "b', "line 2: is not valid JSON (Unterminated string starting at column 11)"),
        ('{\n"id": 1,\n"claim": a\n}', "line 3: is not valid JSON (Expecting value at column 10)"),
    ],
    ids=["comma", "cut off", "object"],
)
def test_broken_json_is_blamed_where_it_breaks(tmp_path, text, fault):
    (path := tmp_path / "rows.json").write_text(text)
    with pytest.raises(CiteproofError) as refused:
        read_rows(path)
    assert refused.value.message == f"{path}: {fault}"


def test_a_broken_first_line_of_json_lines_harms_no_other(tmp_path):
    (path := tmp_path / "rows.jsonl").write_text('{"claim": \n{"claim": "b"}\n')
    assert [row.fields for row in read_rows(path)] == [None, {"claim": "b"}]
