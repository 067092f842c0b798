import asyncio
import json
from datetime import timedelta

import pytest

import citeproof_documents
from citeproof_admission import bootstrap as admission
from citeproof_cli.administration import tenant_data
from citeproof_gather import bootstrap as gather
from citeproof_gather.library import retention
from citeproof_gather.library.store import DocumentStore
from citeproof_gather.search.indexes import IndexCache
from citeproof_gather.tables import collections, documents, embeddings, files, members, readings
from tests.support.hosting import calling_as, hosting
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def without_embeddings(monkeypatch):
    monkeypatch.setenv("CITEPROOF_EMBEDDINGS", "0")


def serving(resources):
    return hosting(resources, admission.build, gather.build)


async def add(http, name, content, collection="port", **headers):
    place = {"name": name, **({"collection": collection} if collection else {})}
    upload_id = (await http.post("/v1/uploads", params=place, content=content, headers=headers)).json()["upload_id"]
    return (await http.get(f"/v1/readings/{upload_id}", params={"wait": 60}, headers=headers)).json()["added"]


async def search(http, query, **headers):
    return await http.post("/v1/search", json={"query": query, "collection": "port"}, headers=headers)


async def texts(http, query):
    return sorted(hit["text"] for hit in (await search(http, query)).json()["hits"])


def corpus(**rows):
    return "\n".join(json.dumps({"id": key, "text": text}) for key, text in rows.items())


async def test_a_corpus_added_again_replaces_its_rows_but_a_broken_row_loses_nothing(resources):
    async with serving(resources) as http:
        await add(http, "c.jsonl", corpus(a="Crane one.", b="Crane two.", c="Crane three.", d="Crane four."))
        again = await add(http, "c.jsonl", corpus(a="Crane one.", b="Crane new.", c=None))
        assert [(row["status"], row["unchanged"]) for row in again] == [
            ("ready", True),
            ("ready", False),
            ("unreadable", False),
        ]
        assert await texts(http, "crane") == ["Crane new.", "Crane one.", "Crane three."]


async def test_files_sent_at_once_all_arrive_and_copies_are_found_once(resources):
    async with serving(resources) as http:
        await asyncio.gather(*(add(http, f"{number}.txt", f"Crane {number % 3}.") for number in range(9)))
        assert (await http.get("/v1/collections/port")).json()["size"] == 9
        assert await texts(http, "crane") == ["Crane 0.", "Crane 1.", "Crane 2."]


async def test_an_unfinished_run_keeps_reading_its_version_of_a_removed_collection(resources, backend, tmp_path):
    async with serving(resources) as http:
        await add(http, "a.txt", "The crane is blue.")
        ((collection_id, version),) = backend.sql("SELECT id, version FROM collections")
        # No verify service runs here, so the run stays unfinished.
        request = {"kind": "check", "input": {"claim": "The crane is blue.", "collection": "port"}}
        run_id = (await http.post("/v1/runs", json=request)).json()["run_id"]
        await add(http, "a.txt", "The crane is red.")
        await http.delete("/v1/collections/port")
        assert (await search(http, "crane")).status_code == 404
        store = DocumentStore(resources)
        view = await IndexCache(resources.database, store, tmp_path, hybrid=False).view("acme", collection_id, version)
        ((place, _),) = await view.search("crane", 10)
        assert (await store.get("acme", place.document_id)).text == "The crane is blue."
        await http.post(f"/v1/runs/{run_id}/cancel")
        await retention.sweep(resources.database)
    assert backend.sql("SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM collections)") == [(0, 0)]


async def test_own_sources_are_purged_after_180_days_and_collections_are_not(resources, backend):
    async with serving(resources) as http:
        await add(http, "kept.txt", "Kept.")
        await add(http, "kept.txt", "Kept.", collection=None)
        await add(http, "own.txt", "Own.", collection=None)
        for days, own in ((179, "Own."), (181, None)):
            await retention.purge(resources.database, resources.clock() + timedelta(days=days))
            assert backend.sql("SELECT text FROM documents ORDER BY external_id") == [("Kept.",), (own,)]
        (again,) = await add(http, "own.txt", "Own.", collection=None)
        assert (await http.get(f"/v1/documents/{again['document_id']}/text")).text == "Own."


async def test_tenants_share_nothing_and_one_is_erased_alone(resources, backend):
    globex = calling_as("globex")
    async with serving(resources) as http:
        (ours,) = await add(http, "a.txt", "The crane is blue.")
        assert (await http.get(f"/v1/documents/{ours['document_id']}", headers=globex)).status_code == 404
        assert (await search(http, "crane", **globex)).status_code == 404
        (theirs,) = await add(http, "a.txt", "The crane is blue.", **globex)
        assert theirs["document_id"] != ours["document_id"]
        backend.sql("INSERT INTO embeddings SELECT id, 'model', 0, '' FROM documents")
        await tenant_data.erase(resources.database, "globex")
        assert await texts(http, "crane") == ["The crane is blue."]
    tables = (collections, documents, embeddings, files, members, readings)
    assert [backend.value(f"SELECT count(*) FROM {table.name}") for table in tables] == [1] * len(tables)


async def test_one_tenants_slow_files_do_not_keep_anothers_waiting(resources, monkeypatch):
    read, slow_files, finish = citeproof_documents.read_some, [], asyncio.Event()

    async def slowly(files):
        if files[0].name.startswith("slow"):
            slow_files.extend(files)
            await finish.wait()
        return await read(files)

    monkeypatch.setattr(citeproof_documents, "read_some", slowly)
    async with serving(resources) as http:
        slow = asyncio.gather(*(add(http, f"slow {number}.txt", f"Crane {number}.") for number in range(9)))
        await eventually(lambda: len(slow_files) >= 3)
        (theirs,) = await add(http, "a.txt", "One line.", **calling_as("globex"))
        assert (theirs["status"], len(slow_files)) == ("ready", 3)
        finish.set()
        assert [added["status"] for (added,) in await slow] == ["ready"] * 9
