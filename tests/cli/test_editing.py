"""Checking a draft's file, rechecking a run, and sources that change after it."""

import json

import pytest

from citeproof_cli import rendering
from citeproof_cli.agents.results import to_result
from citeproof_contracts.claims import Verdict
from citeproof_contracts.drafts import Edit
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.evidence import Stance
from citeproof_publish.verdict_changes import with_verdict_changes
from tests.pages import samples, word_files
from tests.reading import pdfs
from tests.support.waiting import until

CARRIED, VESSELS = "Northgate carried 2.4 million passengers in 2025.", "Northgate operates 14 vessels."
WRONG = VESSELS.replace("14", "41")


@pytest.fixture
def shelf(citeproof, tmp_path):
    """A collection of two files, and a function that checks a draft against it."""
    (tmp_path / "traffic.txt").write_text(CARRIED)
    (tmp_path / "fleet.txt").write_text(VESSELS)
    citeproof.client.add(tmp_path, collection=tmp_path.name)
    return lambda draft: citeproof.client.run("check", draft=draft, collection=tmp_path.name)


def verdicts(report):
    return [sentence.verdict for sentence in report.sections[0].sentences]


def changes(report):
    return [sentence.text for section in report.sections if section.key == "changes" for sentence in section.sentences]


def test_the_terminal_shows_corrections_derivations_and_nearest_quotes(capsys):
    rendering.show(samples.memo())
    text = " ".join(capsys.readouterr().out.split())
    for expected in (
        f"page 3 of Annual report 2025 says $389 million. Against: “{samples.RIGHT}” [1] page 3",
        f"Correction: {samples.RIGHT}",
        f"Worked out: {samples.FORMULA} $1,044 million: Fares, 2025 [1] page 3",
        f"fourth quarter of 2025.” [1] page 3 Does not count: {samples.WHY_NOT}",
    ):
        assert expected in text
    assert text.count(f"“{samples.RIGHT}”") == 2, "under its two sentences, and not among the sources"
    assert "contradicted Net income | $489 million [1]" in text


def test_the_terminal_shows_both_sides_under_a_disputed_sentence(capsys):
    report = samples.helped(samples.WRONG, samples.WRONG)
    against, agreeing = report.claims[0].evidence[1], report.claims[0].evidence[0].replace(stance=Stance.SUPPORTS)
    claim = report.claims[0].replace(verdict=Verdict.DISPUTED, evidence=(against, agreeing), replacements=())
    rendering.show(report.replace(claims=(claim,)))
    text = " ".join(capsys.readouterr().out.split())
    assert f"For: “{agreeing.quote}” [1] page 3 Against: “{against.quote}” [1] page 3" in text


def test_an_edited_sentence_is_compared_with_what_it_was():
    moved, more = samples.VESSELS, f"{samples.GROWTH[:-1]} again."
    before = samples.helped(" ".join(old := (moved, samples.WRONG, samples.GROWTH)), *old)
    now = samples.helped(" ".join(new := (samples.OPEN, more, moved)), *new)
    assert changes(with_verdict_changes(before, now)) == [
        f"“{samples.OPEN}” was not checked before. Its verdict: insufficient evidence.",
        f"“{more}” was edited. Its verdict is still: supported.",
        "No longer checked: 1 sentence.",
    ]


def test_an_agent_is_given_them_too():
    result = to_result(samples.memo())
    assert "$389 million" in result.sentences[0].correction.text
    assert result.claims[0].evidence[0].quote == samples.RIGHT
    assert result.claims[1].derivations[0].operands[0].page == 3
    assert result.claims[2].nearest[0].reason == samples.WHY_NOT


def test_ground_says_kept_or_removed_and_why(citeproof):
    assert "KEPT" in citeproof("ground", VESSELS, "--passage", VESSELS).out
    assert "Removed, because a figure" in citeproof("ground", WRONG, "--passage", VESSELS).out


def test_a_word_memo_comes_back_with_a_comment_on_its_wrong_sentence(citeproof, shelf, tmp_path):
    (memo := tmp_path / "memo.docx").write_bytes(word_files.memo(f"{CARRIED} {WRONG}"))
    checking = ("check", "--file", memo, "--collection", tmp_path.name, "--fail-on", "contradicted")
    run_id = citeproof(*checking, "--output", tmp_path / "reviewed.docx", "--json", code=1).json["run_id"]
    reviewed = (tmp_path / "reviewed.docx").read_bytes()
    ((_, marked, comment),) = word_files.comments(reviewed)
    assert marked.startswith("Northgate operates")
    assert "fleet.txt" in comment
    assert f"“{VESSELS}”" in comment
    assert word_files.resolved(reviewed, accept=False) == word_files.resolved(memo.read_bytes(), accept=False)

    citeproof("recheck", run_id, "--without", "fleet.txt", "--output", tmp_path / "again.docx")
    again = (tmp_path / "again.docx").read_bytes()
    assert word_files.comments(again)[0][2].startswith("Insufficient evidence")
    assert word_files.resolved(again, accept=True) == word_files.resolved(memo.read_bytes(), accept=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("memo.pdf", pdfs.pdf(pdfs.lines(50, 60, WRONG))),
        ("memo.html", f"<html><body><p>{WRONG}</p></body></html>".encode()),
    ],
    ids=["pdf", "html"],
)
def test_a_draft_is_any_format_that_add_reads(citeproof, shelf, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    checking = ("check", "--file", name, "--collection", tmp_path.name, "-o", "out.docx", "--json")
    assert citeproof(*checking, cwd=tmp_path).json["verdict"] == "CONTRADICTED"
    assert len(word_files.comments((tmp_path / "out.docx").read_bytes())) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--file", "memo.docx", "-o", "memo.docx"], "is the draft itself"),
        (["--file", "memo.docx", "-o", "out.pdf"], "must end in .docx"),
        (["--file", "memo.docx"], "memo.docx: damaged"),
        ([WRONG, "-o", "out.docx"], "needs a draft"),
    ],
)
def test_a_bad_draft_or_output_is_refused_with_its_cause(citeproof, tmp_path, arguments, message):
    (tmp_path / "memo.docx").write_bytes(b"PK\x03\x04 broken")
    assert message in citeproof("check", *arguments, cwd=tmp_path, code=2).err


def test_a_part_of_the_file_that_was_not_read_is_named_in_the_report(citeproof, shelf, tmp_path):
    file = {"name": "memo.pdf", "document_id": "0" * 32, "left_out": ["page 2: damaged"]}
    report = citeproof.client.run("check", draft=VESSELS, file=file, collection=tmp_path.name)
    assert [(note.what, note.reason) for note in report.unchecked] == [("memo.pdf", "page 2: damaged")]


def test_a_report_says_what_became_of_its_sources_and_a_recheck_says_what_changed(citeproof, shelf, tmp_path):
    client, report = citeproof.client, shelf(f"{CARRIED} {VESSELS}")
    assert report.changed_sources == ()
    assert changes(client.wait(client.recheck(report.run_id).run_id)) == ["No verdict has changed."]

    (tmp_path / "fleet.txt").write_text(WRONG)
    (newer,) = client.add(tmp_path / "fleet.txt", collection=tmp_path.name)
    client.remove_document(report.sources[0].document_id, tmp_path.name)
    client.rename_collection(tmp_path.name, f"{tmp_path.name} (old)")
    removed, replaced = client.report(report.run_id).changed_sources
    assert (removed.change, removed.readable) == ("removed", False)
    assert (replaced.change, replaced.replaced_by) == ("replaced", newer.document_id)
    assert "has since been replaced" in " ".join(citeproof("show", report.run_id).out.split())
    assert b"has since been removed" in client.export(report.run_id, "md")

    shown = " ".join(citeproof("recheck", report.run_id).out.split())
    assert f"“{VESSELS}” went from supported to contradicted." in shown
    assert f"“{CARRIED}” went from supported to insufficient evidence." in shown


def test_a_runs_own_source_has_not_changed_for_being_in_no_collection(citeproof, shelf, tmp_path, tmp_path_factory):
    (own := tmp_path_factory.mktemp("own") / "hotels.txt").write_text("Northgate owns 3 hotels.")
    report = citeproof.client.check("Northgate owns 3 hotels.", collection=tmp_path.name, sources=[own])
    assert (report.verdict, report.changed_sources) == ("SUPPORTED", ())


def test_a_struck_source_is_not_read_by_that_recheck_or_the_next(citeproof, shelf):
    report = shelf(f"{CARRIED} {VESSELS}")
    without = citeproof("recheck", report.run_id, "--without", "fleet.txt", "--json").json
    again = citeproof.client.wait(citeproof.client.recheck(without["run_id"]).run_id)
    assert verdicts(again) == ["SUPPORTED", "INSUFFICIENT_EVIDENCE"]
    assert "fleet.txt" not in json.dumps(without)
    assert "is not among the report's sources: [1]" in citeproof("recheck", report.run_id, "--without", "x", code=2).err


def test_a_struck_source_stays_out_when_it_has_been_replaced(citeproof, shelf, tmp_path):
    report = shelf(f"{CARRIED} {VESSELS}")
    (tmp_path / "fleet.txt").write_text(WRONG)
    citeproof.client.add(tmp_path / "fleet.txt", collection=tmp_path.name)
    without = citeproof.client.recheck(report.run_id, without=[report.sources[1].document_id])
    assert verdicts(citeproof.client.wait(without.run_id)) == ["SUPPORTED", "INSUFFICIENT_EVIDENCE"]


@pytest.mark.parametrize("name", ["memo.docx", "memo.md"])
def test_a_draft_that_was_added_with_its_folder_is_not_its_own_source(citeproof, shelf, tmp_path, name):
    paragraphs = (WRONG, *["Is it so?"] * 20)
    content = word_files.memo(*paragraphs) if name.endswith("x") else "\r\n\r\n".join(paragraphs).encode()
    (tmp_path / name).write_bytes(content)
    citeproof.client.add(tmp_path, collection=tmp_path.name)
    report = citeproof("check", "--file", name, "--collection", tmp_path.name, "--json", cwd=tmp_path).json
    assert (report["verdict"], report["status"]) == ("CONTRADICTED", "published")
    assert [note["reason"] for note in report["unchecked"]] == ["that file is the draft itself"]


def test_edits_outside_the_draft_and_an_unknown_run_are_refused(citeproof, shelf):
    with pytest.raises(CiteproofError, match="must lie within the text"):
        citeproof.client.recheck(shelf(VESSELS).run_id, edits=[Edit(start=5, end=500)])
    with pytest.raises(CiteproofError, match="no such run"):
        citeproof.client.recheck("0" * 32)


def test_a_schedule_follows_its_collection_to_a_new_name(citeproof, shelf, tmp_path):
    client, request = citeproof.client, {"kind": "check", "input": {"claim": VESSELS, "collection": tmp_path.name}}
    path = (
        "/v1/schedules/"
        + client.request("POST", "/v1/schedules", {"cron": "0 0 1 1 *", "run": request}).json()["schedule_id"]
    )
    client.rename_collection(tmp_path.name, "Fleet & traffic")
    until(lambda: client.request("GET", path).json()["run"]["input"]["collection"] == "Fleet & traffic")
    client.request("DELETE", path)
