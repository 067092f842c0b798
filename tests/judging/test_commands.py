"""`ground`, drafts and `eval`, on the local stack with the real models."""

import csv
import json
from pathlib import Path

import pytest

EVERYDAY = Path(__file__).parent / "everyday"
MILL = "Tarn Mill ground 1,200 tonnes of rye in 2025. The mill expects to hire 14 people next year."
TRUE, FALSE = "Tarn Mill ground 1,200 tonnes of rye in 2025.", "Tarn Mill ground 3,400 tonnes of rye in 2025."


@pytest.fixture
def mill(tmp_path):
    (tmp_path / "mill.md").write_text(MILL)
    return "--source", tmp_path / "mill.md"


def test_ground_keeps_a_paraphrase(citeproof):
    report = citeproof("ground", "In 2025 Tarn Mill milled 1,200 tonnes of rye.", "--passage", MILL, "--json").json
    assert (report["verdict"], report["removed"]) == ("SUPPORTED", [])


@pytest.mark.parametrize(
    ("sentence", "reason"), [(FALSE, "figure_not_in_quote"), ("The mill hired 14 people.", "forecast_as_fact")]
)
def test_ground_names_the_rule_and_shows_the_removed_text_only_on_request(citeproof, sentence, reason):
    report = citeproof("ground", sentence, "--passage", MILL, "--json").json
    assert (report["verdict"], [each["reason"] for each in report["removed"]]) == ("INSUFFICIENT_EVIDENCE", [reason])
    assert sentence not in json.dumps(report["removed"])
    assert sentence in citeproof("show", report["run_id"], "--removed").out


def test_a_draft_gets_a_verdict_and_offsets_for_each_factual_sentence(citeproof, mill, tmp_path):
    draft = f"# The mill\n\n{TRUE} Is that much?\n\nOutput in brief\n\n{FALSE}\n"
    (tmp_path / "draft.md").write_text(draft)
    report = citeproof("check", "--file", tmp_path / "draft.md", *mill, "--json").json
    found = [(draft[each["start"] : each["end"]], each["verdict"]) for each in report["sections"][0]["sentences"]]
    assert (found, report["verdict"]) == ([(TRUE, "SUPPORTED"), (FALSE, "CONTRADICTED")], "CONTRADICTED")


def test_a_lone_source_is_shown_when_two_are_asked_for(citeproof, mill):
    report = citeproof("check", TRUE, *mill, "--min-sources", 2, "--json").json
    assert (report["verdict"], report["claims"][0]["evidence"][0]["quote"]) == ("INSUFFICIENT_EVIDENCE", TRUE)


def test_a_claim_in_another_language_gets_a_verdict(citeproof, tmp_path):
    (tmp_path / "mühle.md").write_text("Die Mühle am Fluss hat im vergangenen Jahr sehr viel Roggen gemahlen.")
    claim = "Die Mühle am Fluss hat im letzten Jahr keinen Roggen gemahlen."
    report = citeproof("check", claim, "--source", tmp_path / "mühle.md", "--json").json
    assert (report["status"], report["verdict"]) == ("published", "CONTRADICTED")


def test_eval_scores_everyday_claims(citeproof):
    scores = citeproof("eval", EVERYDAY, "--only", "claims", "--json").json
    assert (scores["failed"], scores["falsely_supported"], scores["opposite"]) == (0, 0, 0)
    assert scores["right"] >= 0.85 * scores["rows"]


def test_eval_gives_both_sides_of_the_guard(citeproof, tmp_path):
    labels = [(TRUE, True), (FALSE, True), (FALSE, False), (TRUE, False), (FALSE, False), (FALSE, False)]
    rows = ({"id": n, "sentence": s, "passages": [MILL], "supported": true} for n, (s, true) in enumerate(labels))
    (tmp_path / "grounding.jsonl").write_text("\n".join(map(json.dumps, rows)))
    scores = citeproof("eval", tmp_path, "--json").json
    assert (scores["kept"], scores["leak"], scores["balanced_accuracy"]) == (0.5, 0.25, 0.625)


def test_a_marked_review_sheet_is_scored_however_a_spreadsheet_saved_it(citeproof, mill, tmp_path):
    sheet = tmp_path / "sheet.csv"
    asked = (("check", TRUE), ("ask", "How many people does the mill expect to hire?"))
    runs = [citeproof(*command, *mill, "--json").json["run_id"] for command in asked]
    citeproof("eval", "--review", sheet, "--run", runs[0], "--run", runs[1])
    header, first, second, *_ = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())
    assert TRUE in first[2]
    marked = [["My review"], header, [*first[:3], "Yes", "10,5", ""], [], [*second[:3], "no", "20,5", ""]]
    with sheet.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(marked)
    scores = citeproof("eval", "--review", sheet, "--json").json
    assert (scores["citation_accuracy"], scores["median_seconds_a_sentence"]) == (0.5, 15.5)
