"""Originals, pictures of pages, and the versions of a file."""

import io
import json
import os
from datetime import timedelta

import pikepdf
import pytest
from PIL import Image

from citeproof_admission import bootstrap as admission
from citeproof_gather import bootstrap as gather
from citeproof_gather.library import retention
from tests.reading import pdfs
from tests.reading.documents import packed
from tests.support.hosting import calling_as, hosting

REPORT = "The Oskerby depot employs 96 people. It opened in 2021, and it has four cranes and a berth for ferries."
CORRECTED = REPORT.replace("96", "98")
OTHER = "Minutes of the board: all present agreed to sell the warehouse."
PAGE = pdfs.pdf(pdfs.text(50, 100, "Four berths are open."))


@pytest.fixture
async def http(resources, monkeypatch):
    monkeypatch.setenv("CITEPROOF_EMBEDDINGS", "0")
    async with hosting(resources, admission.build, gather.build) as http:
        yield http


async def add_all(http, name, content, headers=None, **query):
    query = {"name": name, "collection": "port"} | query
    sent = await http.post(
        "/v1/uploads", params={k: v for k, v in query.items() if v is not None}, content=content, headers=headers
    )
    return (await http.get(f"/v1/readings/{sent.json()['upload_id']}", params={"wait": 60})).json()["added"]


async def add(http, *upload, **query):
    (added,) = await add_all(http, *upload, **query)
    return added


async def get(http, added, part, **more):
    return await http.get(f"/v1/documents/{added['document_id']}/{part}", **more)


async def held(http):
    return [each["document_id"] for each in (await http.get("/v1/collections/port/documents")).json()["documents"]]


def member(added):
    return f"/v1/collections/port/documents/{added['document_id']}"


async def test_an_original_comes_back_whole_as_a_download_and_only_to_its_tenant(http):
    page = f"<html><p>Four berths.</p><!-- {os.urandom(1_200_000).hex()} --></html>".encode()
    added = await add(http, "in/Köln.html", page)
    original = await get(http, added, "original")
    assert original.content == page
    assert original.headers["content-disposition"] == "attachment; filename*=UTF-8''K%C3%B6ln.html"
    assert "sandbox" in original.headers["content-security-policy"]
    for part in ("original", "boxes", "pages/1.png"):
        assert (await get(http, added, part, headers=calling_as("globex"))).status_code == 404


async def test_the_same_text_in_other_bytes_has_the_latest_as_its_original(http):
    first, second = [await add(http, "a.txt", text, collection=None) for text in (b"One.\nTwo.", b"One.\r\nTwo.")]
    assert first["document_id"] == second["document_id"]
    assert (await get(http, second, "original")).content == b"One.\r\nTwo."


async def test_a_file_of_an_archive_has_its_own_original_and_a_corpus_row_has_none(http):
    pdf, row = await add_all(http, "a.zip", packed({"a.pdf": PAGE, "b.jsonl": '{"id": "b", "text": "Two."}'}))
    assert (await get(http, pdf, "original")).content == PAGE
    assert Image.open(io.BytesIO((await get(http, pdf, "pages/1.png")).content)).size == (1350, 1800)
    assert [(await get(http, *asked)).status_code for asked in ((row, "original"), (pdf, "pages/2.png"))] == [404, 404]


async def test_a_locked_pdf_is_kept_locked(http):
    locked = io.BytesIO()
    pikepdf.open(io.BytesIO(PAGE)).save(locked, encryption=pikepdf.Encryption(user="open", owner="open"))
    added = await add(http, "a.pdf", locked.getvalue(), {"Citeproof-Password": "open"})
    placed = (await get(http, added, "boxes", params={"span": "0-4"})).json()
    assert (len(placed["boxes"]), placed["has_original"], placed["has_page_images"]) == (1, True, False)
    assert (await http.post(f"{member(added)}/reread")).json()["reason"].startswith("needs_password")
    assert await held(http) == [added["document_id"]]


async def test_an_operator_can_turn_originals_off(http, monkeypatch, backend):
    monkeypatch.setenv("CITEPROOF_KEEP_ORIGINALS", "0")
    assert (await get(http, await add(http, "a.pdf", PAGE), "original")).status_code == 404
    assert backend.value("SELECT count(*) FROM original_pieces") == 0


async def test_an_original_goes_with_its_documents_text(http, resources, backend):
    await http.delete(member(await add(http, "a.pdf", PAGE)))
    await add(http, "own.pdf", PAGE, collection=None)
    counts = "SELECT (SELECT count(*) FROM original_pieces), (SELECT count(*) FROM word_boxes)"
    assert backend.sql(counts) == [(1, 1)]
    await retention.purge(resources.database, resources.clock() + timedelta(days=181))
    assert backend.sql(counts) == [(0, 0)]


async def test_another_file_of_the_same_name_is_kept_beside_the_first(http):
    first, second, again = [await add(http, "report.txt", text) for text in (REPORT, OTHER, OTHER)]
    assert (second["replaced"], second["resembles"][0]["document_id"]) == ([], first["document_id"])
    assert again["unchanged"]
    assert await held(http) == [first["document_id"], second["document_id"]]


@pytest.mark.parametrize(
    ("text", "query", "replaces"),
    [
        (CORRECTED, {}, True),
        (CORRECTED, {"replace": False}, False),
        (OTHER, {"replace": True}, True),
        (OTHER, {"identity": "report.txt"}, True),
    ],
)
async def test_a_replacement_is_reported(http, text, query, replaces):
    first, second = await add(http, "report.txt", REPORT), await add(http, "report.txt", text, **query)
    assert second["replaced"] == [first["document_id"]] * replaces
    assert len(await held(http)) == 2 - replaces


def corpus(*texts):
    return "\n".join(json.dumps({"id": str(number), "text": text}) for number, text in enumerate(texts))


@pytest.mark.parametrize("query", [{}, {"replace": False}])
@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("rows.jsonl", corpus(REPORT, "It is dry."), corpus(OTHER, "Nobody came late.")),
        ("a.zip", packed({"README": "Hello.", "a.txt": REPORT}), packed({"README": "Hello.", "b.txt": OTHER})),
    ],
    ids=["corpus", "archive"],
)
async def test_another_corpus_or_archive_of_the_same_name_loses_nothing(http, name, first, second, query):
    added = [*await add_all(http, name, first, **query), *await add_all(http, name, second, **query)]
    assert set(await held(http)) == {each["document_id"] for each in added}


async def test_a_new_version_of_a_corpus_reports_the_rows_that_it_changes_and_omits(http):
    same, changed, omitted = await add_all(http, "rows.jsonl", corpus(OTHER, REPORT, "It is dry."))
    first, second = await add_all(http, "rows.jsonl", corpus(OTHER, CORRECTED))
    assert (first["replaced"], second["replaced"]) == ([omitted["document_id"]], [changed["document_id"]])
    assert set(await held(http)) == {same["document_id"], second["document_id"]}


async def test_a_correction_by_another_route_is_offered_as_a_replacement(http):
    first = await add(http, "old/depot.txt", REPORT, identity="/home/ann/old/depot.txt")
    assert (await add(http, "minutes.txt", OTHER))["resembles"] == []
    second = await add(http, "Depot (2).txt", CORRECTED)
    assert second["resembles"] == [{"document_id": first["document_id"], "external_id": "old/depot.txt"}]
    assert (await http.delete(member(first), params={"replaced_by": "abc"})).status_code == 400
    await http.delete(member(first), params={"replaced_by": second["document_id"]})
    assert first["document_id"] not in await held(http)


async def test_a_document_from_before_fingerprints_is_offered_by_its_name(http, backend):
    first = await add(http, "old/depot.txt", REPORT)
    backend.sql("UPDATE documents SET fingerprint = NULL, lookup_keys = NULL")
    backend.sql("UPDATE files SET reader_version = 0")
    assert [old["document_id"] for old in (await add(http, "depot.txt", CORRECTED))["resembles"]] == [
        first["document_id"]
    ]


async def test_a_replaced_version_stays_readable_if_a_run_read_it_until_its_successor_is_removed(http, resources):
    read = await add(http, "a.txt", REPORT)
    request = {"kind": "check", "input": {"claim": "It has four cranes.", "collection": "port"}}
    await http.post(f"/v1/runs/{(await http.post('/v1/runs', json=request)).json()['run_id']}/cancel")
    unread, latest = await add(http, "a.txt", CORRECTED), await add(http, "a.txt", f"{CORRECTED} It is dry.")
    await retention.sweep(resources.database)
    assert [(await get(http, each, "original")).status_code for each in (read, unread)] == [200, 404]
    await http.delete(member(latest))
    assert (await get(http, read, "text")).status_code == 404


async def test_a_users_details_pass_to_later_versions(http):
    first = await add(http, "a.txt", REPORT)
    details = {"title": "Depot report", "published": "4 March 2025", "entity": "Varnholt Mills"}
    described = (await http.patch(member(first), json=details)).json()
    assert (await get(http, described, "original")).text == REPORT
    assert (await add(http, "a.txt", REPORT))["document_id"] == described["document_id"]
    await add(http, "a.txt", CORRECTED)
    (listed,) = (await http.get("/v1/collections/port/documents")).json()["documents"]
    assert {name: listed[name] for name in details} == details | {"published": "2025-03-04"}


async def test_a_document_is_read_again_from_its_original(http, backend):
    added = await add(http, "a.txt", REPORT)
    assert (await http.post(f"{member(added)}/reread")).json()["unchanged"]
    # As if the reader had improved.
    backend.sql(f"UPDATE original_pieces SET content = '{CORRECTED}'")
    again = (await http.post(f"{member(added)}/reread")).json()
    assert (again["replaced"], (await get(http, again, "text")).text) == ([added["document_id"]], CORRECTED)
