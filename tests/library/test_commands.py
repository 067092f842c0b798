import json
from contextlib import closing

import pytest

from citeproof_client.ingestion import resolve_sources
from citeproof_contracts.errors import CiteproofError
from tests.fakes.site import FakeSite
from tests.reading import pdfs

BERTHS = "The harbour has four berths.\n\nIts café opened in 2019.\x1b[0m"
FERRY = "The ferry sails twice a day."


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "berths.md").write_text(BERTHS)
    (folder / "ferry.txt").write_text(FERRY)
    (folder / ".hidden.txt").write_text("Not for reading.")
    return folder


@pytest.fixture
def name(request):
    return request.node.name[:90]


def found(client, query, name):
    return [hit.text for hit in client.search(query, collection=name).hits]


def test_add_says_what_it_read_skipped_and_left_out(citeproof, notes, name):
    (notes / "logo.png").write_bytes(b"\x89PNG\r\n")
    (notes / "quay.pdf").write_bytes(pdfs.pdf(pdfs.text(50, 100, "The quay is new."), pdfs.PICTURE))
    with (notes / "huge.txt").open("wb") as huge:
        huge.truncate(100_000_001)
    added = citeproof("add", "notes", "missing.md", "--collection", name, "--json", cwd=notes.parent, code=3)
    assert [(row["external_id"], row["status"], (row["reason"] or "").partition(":")[0]) for row in added.rows] == [
        ("notes/berths.md", "ready", ""),
        ("notes/ferry.txt", "ready", ""),
        ("notes/huge.txt", "unreadable", "input_too_large"),
        ("notes/logo.png", "unreadable", "unsupported_format"),
        ("notes/quay.pdf", "ready", ""),
        ("missing.md", "unreadable", "invalid_input"),
    ]
    assert "Left out of notes/quay.pdf: page 2: no_text_layer" in added.err
    assert "Skipped notes/logo.png: unsupported_format: it is a picture" in added.err
    assert f"Read 3 documents into {name}; 1 read only in part; 3 skipped" in added.err
    assert citeproof("text", added.rows[0]["document_id"]).out == BERTHS


@pytest.mark.parametrize("arguments", [["missing.md"], [".", "--collection", "a/b"]])
def test_a_missing_file_or_a_bad_name_is_bad_input(citeproof, notes, arguments):
    assert "invalid_input" in citeproof("add", *arguments, cwd=notes, code=2).err


def test_an_empty_query_is_refused_by_its_name(citeproof):
    with pytest.raises(CiteproofError, match="query: is empty"):
        citeproof.client.search(" ")


def test_adding_again_sends_only_what_changed_and_replaces_it(citeproof, notes, name, monkeypatch):
    client, sent = citeproof.client, []
    client.add(notes, collection=name)
    (notes / "ferry.txt").write_text("The ferry sails once a week.")
    upload = client.upload
    monkeypatch.setattr(
        client, "upload", lambda path, *more, **named: sent.append(path.name) or upload(path, *more, **named)
    )
    assert [added.unchanged for added in client.add(notes / ".." / "notes", collection=name)] == [True, False]
    assert sent == ["ferry.txt"]
    assert found(client, "ferry", name)[0] == "The ferry sails once a week."
    assert client.collection(name).size == 2


def test_an_interrupted_add_goes_on_where_it_stopped(citeproof, tmp_path, name):
    for number in range(30):
        (tmp_path / f"{number:02}.txt").write_text(f"Crane {number} is blue.")
    with closing(citeproof.client.add_each(resolve_sources([tmp_path]), name)) as outcomes:
        next(outcomes)
    assert citeproof.client.add(tmp_path, collection=name)[0].unchanged
    assert len(list(citeproof.client.documents(name))) == 30


def test_a_page_is_fetched_into_a_collection(citeproof, name):
    with FakeSite() as site:
        url = site.article("/port", "Port", FERRY, published="2025-03-04")
        page, dead, bad = citeproof.client.add(url, f"{site.url}/gone", "http://a b", collection=name)
    assert (page.external_id, str(page.published)) == (url, "2025-03-04")
    assert (dead.status, bad.status) == ("unreadable", "unreadable")
    assert citeproof.client.document(page.document_id).url == url


def test_a_batch_keeps_its_order_and_a_row_may_bring_the_only_documents(citeproof, notes, name):
    citeproof.client.add(notes / "berths.md", collection=name)
    rows = [
        {"id": "a", "query": "How many berths?"},
        {"id": 2, "query": "berths", "documents": [{"id": "own", "text": "Moss has one berth."}]},
        {"id": "c"},
        {"id": "d", "query": "ferry"},
    ]
    arguments = "search", "--batch", "-", "--collection", name, "--source", "ferry.txt", "--json"
    results = citeproof(*arguments, stdin="\n".join(map(json.dumps, rows)), cwd=notes, code=2).rows
    assert [result["ref"] for result in results] == ["a", 2, "c", "d"]
    assert BERTHS in [hit["text"] for hit in results[0]["hits"]]
    assert [hit["external_id"] for hit in results[1]["hits"]] == ["own"]
    assert (results[2]["hits"], results[2]["error"]["code"]) == ([], "invalid_input")
    assert results[3]["hits"][0]["text"] == FERRY


def test_with_wait_a_passage_is_found_by_its_meaning(citeproof, notes, name):
    citeproof("add", notes, "--collection", name, "--wait")
    result = citeproof.client.search("boat timetable", collection=name)
    assert (result.retrieval, result.hits[0].text) == ("hybrid", FERRY)
    shown = citeproof("search", "café", "--collection", name, "--top", "1").out
    assert "Its café opened in 2019." in shown
    assert "\x1b" not in shown


def test_a_report_keeps_its_quotes_when_their_document_is_removed(citeproof, notes, name):
    client = citeproof.client
    _, ferry = client.add(notes, collection=name)
    report = client.ask("How often does the ferry sail?", collection=name)
    assert FERRY in [evidence.quote for claim in report.claims for evidence in claim.evidence]
    citeproof("remove", notes / "ferry.txt", "nothing.txt", "--collection", name, code=2)
    citeproof("remove", notes / "ferry.txt", "--collection", name)
    assert [row["external_id"] for row in citeproof("documents", "--collection", name, "--json").rows] == [
        str(notes / "berths.md")
    ]
    assert FERRY not in found(client, "ferry", name)
    with pytest.raises(CiteproofError, match="removed"):
        client.text(ferry.document_id)
    kept = client.report(report.run_id)
    assert kept.sections == report.sections
    assert FERRY in [evidence.quote for claim in kept.claims for evidence in claim.evidence]
    assert [added.unchanged for added in client.add(notes, collection=name)] == [True, False]
    citeproof("remove", "--all", "--collection", name)
    assert name not in [row["name"] for row in citeproof("collections", "--json").rows]


def test_a_run_names_the_sources_that_it_could_not_read(citeproof, notes):
    (logo := notes / "logo.png").write_bytes(b"\x89PNG\r\n")
    failed = citeproof.client.ask("How often does the ferry sail?", sources=[logo])
    assert (failed.status, failed.error.code) == ("failed", "unreadable")
    assert "it is a picture" in failed.error.message
    partial = citeproof.client.ask("How often does the ferry sail?", sources=[notes])
    assert (partial.status, partial.answered, partial.unchecked[0].what) == ("partial", True, str(logo))
