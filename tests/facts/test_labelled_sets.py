"""Whole runs on labelled cases, through `citeproof eval`."""

from pathlib import Path

DEMO = Path(__file__).parents[2] / "examples" / "desk"


def test_the_demos_memo_gets_every_verdict_right(citeproof):
    scores = citeproof("eval", DEMO, "--only", "memos", "--json").json
    assert [scores[name] for name in ("confirmed", "caught", "accused", "passed")] == [1, 1, 0, 0]


def test_no_quote_of_another_scope_decides_a_claim(citeproof, shared):
    scores = citeproof("eval", shared / "cases" / "scope.jsonl", "--json").json
    assert (scores["rows"], scores["as_expected"]) == (10, 1)
