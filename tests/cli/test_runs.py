"""Checking and asking from the command line, on the local stack with the real models."""

import json
from pathlib import Path

import pytest

from citeproof_cli import main
from citeproof_cli.batches import read_rows
from citeproof_cli.stack.servers import free_port

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
TRUE = "The Port of Velmora handled 4.2 million containers in 2025."
FALSE = "The Port of Velmora employs 5,000 people."
DISPUTED = "Air pollution around the Port of Velmora fell in 2025."
UNKNOWN = "The Port of Velmora owns a fleet of cruise ships."
PORT = ("--collection", "port")


@pytest.fixture(scope="module", autouse=True)
def port(citeproof):
    citeproof("add", CORPUS, *PORT)


def batch(folder, *rows):
    (folder / "rows.jsonl").write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
    return "--batch", folder / "rows.jsonl"


def test_each_verdict_comes_with_quotes_that_are_slices_of_the_stored_text(citeproof, tmp_path):
    rows = [{"id": number, "claim": claim} for number, claim in enumerate((TRUE, FALSE, DISPUTED, UNKNOWN))]
    reports = citeproof("check", *batch(tmp_path, *rows), *PORT, "--json").rows
    verdicts = ["SUPPORTED", "CONTRADICTED", "DISPUTED", "INSUFFICIENT_EVIDENCE"]
    assert [(report["ref"], report["verdict"]) for report in reports] == list(enumerate(verdicts))
    for report in reports[:3]:
        texts = {source["ref"]: citeproof.client.text(source["document_id"]) for source in report["sources"]}
        (claim,) = report["claims"]
        assert claim["evidence"]
        assert all(e["quote"] == texts[e["source_ref"]][e["start"] : e["end"]] for e in claim["evidence"])


def test_a_verdict_is_shown_first_and_then_its_numbered_quotes(citeproof):
    lines = citeproof("check", DISPUTED, *PORT).out.splitlines()
    assert lines[0] == f" DISPUTED  {DISPUTED}"
    assert "1 for, 1 against" in lines[1]
    assert "  against “Air pollution around the Port of Velmora rose in 2025.”" in lines
    assert [line[:3] for line in lines if line.startswith("[")] == ["[1]", "[2]"]


def test_a_brief_answers_from_a_quote_or_refuses(citeproof, tmp_path):
    questions = ("Why did container traffic at the Port of Velmora grow?", "Who designed the city's opera house?")
    answer, refusal = citeproof("ask", *batch(tmp_path, *({"question": q} for q in questions)), *PORT, "--json").rows
    assert "deep-water terminal" in answer["sections"][0]["sentences"][0]["text"]
    assert (answer["answered"], refusal["answered"], refusal["claims"]) == (True, False, [])


@pytest.mark.parametrize(
    ("claim", "fail_on", "code"),
    [(FALSE, "contradicted", 1), (UNKNOWN, "contradicted", 0), (UNKNOWN, "unverified", 1), (TRUE, "unverified", 0)],
)
def test_fail_on_sets_the_exit_code(citeproof, claim, fail_on, code):
    assert citeproof("check", claim, *PORT, "--fail-on", fail_on, code=None).code == code


def test_a_source_is_read_for_its_run_alone(citeproof, tmp_path):
    (tmp_path / "notes.md").write_text("The night ferry to Skarn leaves at 23:40.\n")
    claim = "The night ferry to Skarn leaves at 23:40."
    report = citeproof("check", claim, "--source", "notes.md", "--json", cwd=tmp_path).json
    assert (report["verdict"], report["sources"][0]["external_id"]) == ("SUPPORTED", "notes.md")
    assert "citeproof add" in citeproof("check", claim, code=2).err


def test_a_bad_row_gets_an_error_and_the_rest_go_on(citeproof, tmp_path):
    own = {"id": "own", "claim": FALSE, "documents": [{"id": "d", "text": FALSE}], "label": "ignored"}
    rows = ['{"claim": ', {"id": "none"}, "", {"id": "long", "claim": "x" * 2_001}, [], own, {**own, "min_sources": 2}]
    reports = citeproof("check", *batch(tmp_path, *rows), *PORT, "--json", code=2).rows
    assert [(report["ref"], report["verdict"] or report["error"]["code"]) for report in reports] == [
        (None, "invalid_input"),
        ("none", "invalid_input"),
        ("long", "input_too_large"),
        (None, "invalid_input"),
        ("own", "SUPPORTED"),
        ("own", "INSUFFICIENT_EVIDENCE"),
    ]
    assert {report["status"] for report in reports[:4]} == {"rejected"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("check", " "), "claim: is empty"),
        (("ask", "x" * 2_001), "over the limit of 2,000 characters"),
        (("check", TRUE, "--source", "gone.md"), "gone.md: there is no such file"),
        (("check", "--file", "gone.md"), "gone.md: No such file"),
        (("check", "--file", "/bin/sh"), "binary file of a kind that is not read"),
        (("check", "--batch", "/bin/sh"), "is not a text file"),
        (("ground", TRUE, "--passage", " "), "passages: is empty"),
        (("check",), "give one of a claim, --file or --batch"),
        (("show", "../usage"), "not_found"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(citeproof, arguments, cause):
    result = citeproof(*arguments, code=2)
    assert (cause in result.err, result.out) == (True, "")


def test_a_run_can_be_listed_and_shown_again_but_not_cancelled_once_published(citeproof):
    report = citeproof("check", TRUE, *PORT, "--json").json
    report.pop("reused", None)
    assert report["run_id"] in citeproof("runs", "--kind", "check", "--limit", 500).out
    assert citeproof("show", report["run_id"], "--json").json == report
    assert citeproof("cancel", report["run_id"], "--json", code=2).json["error"]["code"] == "not_cancellable"


def test_markup_and_terminal_codes_in_a_document_stay_text(citeproof, tmp_path):
    text = "The [bold]Skarn[/bold] ferry \x1b[2Jruns daily :smile: in summer."
    row = {
        "id": "\x1b]0;x\x07",
        "claim": "The Skarn ferry runs daily in summer.",
        "documents": [{"id": "[red]", "text": text}],
    }
    shown = citeproof("check", *batch(tmp_path, row)).out
    assert "\x1b" not in shown
    assert all(literal in shown for literal in ("[bold]Skarn[/bold]", ":smile:", "[red]"))


def test_a_deployment_that_cannot_be_reached_is_named(citeproof):
    url = f"http://127.0.0.1:{free_port()}"
    assert (
        f"cannot reach citeproof at {url}"
        in citeproof("runs", env={"CITEPROOF_URL": url, "CITEPROOF_API_KEY": "k"}, code=3).err
    )


def test_damaged_text_in_one_row_harms_no_other(citeproof, tmp_path):
    row = '{"id": %s, "claim": "%s", "documents": [{"id": "d", "text": "The café is open. \\ud83d"}]}'
    lines = [
        (row % (1, "The café is open. \\ud83d")).encode(),
        (row % (2, "The café is open.")).encode("latin-1"),
        b"\x00\x01\xff\x00",
        (row % ("1e999", "The café is open.")).encode(),
    ]
    (tmp_path / "rows.jsonl").write_bytes(b"\r\n".join(lines))
    cut, other, junk, whole = citeproof("check", "--batch", tmp_path / "rows.jsonl", "--json", code=2).rows
    assert (cut["verdict"], other["ref"], junk["status"]) == ("SUPPORTED", 2, "rejected")
    assert (whole["ref"], whole["title"]) == ("1e999", "The café is open.")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_batch_is_read_in_the_encodings_that_windows_writes(tmp_path, encoding):
    row = {"claim": "Die Fähre fährt täglich über den Fluss nach Köln, außer an Feiertagen."}
    (tmp_path / "rows.jsonl").write_bytes((json.dumps(row, ensure_ascii=False) + "\r\n").encode(encoding))
    assert [each.fields for each in read_rows(tmp_path / "rows.jsonl")] == [row]


def test_arguments_that_are_not_utf_8_are_cleaned(citeproof):
    assert citeproof("search", "container traffic \udce9", *PORT, "--json").json["hits"]
    assert "kind: must be one of" in citeproof("runs", "--kind", "\udce9", code=2).err


def test_a_crash_is_not_taken_for_fail_on(monkeypatch, capsys):
    monkeypatch.setattr(main, "application", lambda _: 1 / 0)
    monkeypatch.setattr("sys.argv", ["citeproof", "check", "--json"])
    with pytest.raises(SystemExit, match="3"):
        main.main()
    assert json.loads(capsys.readouterr().out)["error"]["code"] == "internal_error"
