"""Receiving uploads: their memory, the storage quota, and collections that go while one is under way."""

import asyncio
import hashlib
import random
import tracemalloc

import pytest

import citeproof_documents
from citeproof_admission import bootstrap as admission
from citeproof_admission.tenant_runs import TenantRuns
from citeproof_admission.upload_bodies import PIECE_BYTES
from citeproof_client import CiteproofError
from citeproof_client.ingestion import resolve_sources
from tests.admission.test_admission import check, refusal
from tests.library.test_storage import add, serving, texts, without_embeddings  # noqa: F401
from tests.support.hosting import calling_as, hosting
from tests.support.waiting import eventually

CHUNK = random.Random(1).randbytes(300_000)
WAITING_FOR_A_LOCK = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"
)


async def chunks(count):
    for _ in range(count):
        yield CHUNK


async def test_uploads_are_stored_whole_without_being_held_in_memory(resources, backend):
    async with hosting(resources, admission.build) as http:
        await http.post("/v1/uploads?name=first", content=chunks(5))
        tracemalloc.start()
        await asyncio.gather(*(http.post(f"/v1/uploads?name={name}", content=chunks(100)) for name in "ab"))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 12 * PIECE_BYTES
    stored = backend.sql("SELECT sha256, encode(sha256(content), 'hex') FROM uploads_v1 WHERE name <> 'first'")
    assert stored == [(hashlib.sha256(CHUNK * 100).hexdigest(),) * 2] * 2


async def test_pieces_go_once_the_upload_is_read_or_refused(resources, backend):
    async with serving(resources) as http:
        (added,) = await add(http, "long.txt", "First.\n" + " " * 2 * PIECE_BYTES + "\nLast.")
        assert (await http.get(f"/v1/documents/{added['document_id']}/text")).text.split() == ["First.", "Last."]
        backend.limit("acme", storage_mb=8)
        assert (await http.post("/v1/uploads?name=b", content=chunks(30))).status_code == 429
        await eventually(lambda: not backend.value("SELECT count(*) FROM upload_pieces"))


async def test_the_storage_quota_refuses_more_until_something_is_removed(resources, backend):
    backend.limit("acme", storage_mb=1)
    text = "Crane. " * 60_000
    async with serving(resources) as http:
        await add(http, "a.txt", text)
        used = (await http.get("/v1/usage")).json()
        assert (round(used["stored_bytes"] / len(text)), used["max_stored_bytes"]) == (2, 1_000_000)
        refused = await http.post("/v1/uploads?name=b.txt", content=text)
        assert (refused.json()["code"], refused.headers.get("retry-after")) == ("storage_quota_exhausted", None)
        assert await refusal(http, check(documents=[{"id": "b", "text": text}])) == (429, "storage_quota_exhausted")
        for words, status in ((text, 429), ("Crane.", 200)):
            search = {"query": "crane", "documents": [{"id": "b", "text": words}]}
            assert (await http.post("/v1/search", json=search)).status_code == status
        assert (await http.post("/v1/uploads?name=b.txt", content=text, headers=calling_as("globex"))).is_success
        await http.delete("/v1/collections/port")
        assert (await http.post("/v1/uploads?name=b.txt", content=text)).is_success


async def test_uploads_sent_at_once_do_not_pass_the_quota(resources, backend):
    backend.limit("acme", storage_mb=1)
    async with hosting(resources, admission.build) as http:
        sent = await asyncio.gather(*(http.post(f"/v1/uploads?name={n}", content=CHUNK) for n in range(10)))
    assert sorted(each.status_code for each in sent) == [202] * 3 + [429] * 7


@pytest.mark.parametrize("renamed", [False, True])
async def test_an_upload_under_way_does_not_bring_back_its_collections_name(resources, monkeypatch, renamed):
    read, reading, changed = citeproof_documents.read_some, asyncio.Event(), asyncio.Event()

    async def slowly_read(*arguments, **options):
        reading.set()
        await changed.wait()
        return await read(*arguments, **options)

    async def slowly_sent():
        sending.set()
        await changed.wait()
        yield b"Crane three."

    async with serving(resources) as http:
        await add(http, "a.txt", "Crane one.")
        monkeypatch.setattr(citeproof_documents, "read_some", slowly_read)
        sending = asyncio.Event()
        under_way = asyncio.gather(add(http, "b.txt", "Crane two."), add(http, "c.txt", slowly_sent()))
        await asyncio.gather(reading.wait(), sending.wait())
        port = "/v1/collections/port"
        await (http.patch(port, json={"name": "dock"}) if renamed else http.delete(port))
        changed.set()
        reasons = [(added["reason"] or "").partition(":")[0] for (added,) in await under_way]
        assert reasons == ["" if renamed else "collection_gone", "collection_gone"]
        left = (await http.get("/v1/collections")).json()["collections"]
        assert [(each["name"], each["size"]) for each in left] == [("dock", 2)] * renamed
        await add(http, "d.txt", "Crane four.")
        assert await texts(http, "crane") == ["Crane four."]


def test_adding_a_folder_stops_when_its_collection_is_removed(citeproof, tmp_path, monkeypatch):
    client, upload = citeproof.client, citeproof.client.upload
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text(f"The file {name}.")
    client.add(tmp_path / "a.txt", collection="going")

    def remove_then_upload(*arguments, **options):
        client.remove_collection("going")
        return upload(*arguments, **options)

    monkeypatch.setattr(client, "upload", remove_then_upload)
    with pytest.raises(CiteproofError, match="removed or renamed"):
        list(client.add_each(resolve_sources([tmp_path]), "going"))
    assert "going" not in [each.name for each in client.collections()]


async def test_a_collection_removed_during_admission_keeps_the_version_that_the_run_pinned(
    resources, backend, monkeypatch
):
    write, pinned = TenantRuns.write, asyncio.Event()

    async def write_once_the_removal_waits(self):
        pinned.set()
        await eventually(lambda: backend.value(WAITING_FOR_A_LOCK))
        await write(self)

    monkeypatch.setattr(TenantRuns, "write", write_once_the_removal_waits)
    async with serving(resources) as http:
        await add(http, "a.txt", "The crane is blue.")
        request = {"kind": "check", "input": {"claim": "The crane is blue.", "collection": "port"}}
        admitting = asyncio.create_task(http.post("/v1/runs", json=request))
        await pinned.wait()
        assert [(await http.delete("/v1/collections/port")).status_code, (await admitting).status_code] == [204, 202]
    assert backend.sql("SELECT text FROM documents") == [("The crane is blue.",)]


async def test_a_search_follows_a_database_that_was_restored_under_it(resources, backend):
    tables = ("documents", "collections", "files", "members")
    async with serving(resources) as http:
        await add(http, "a.txt", "Crane one.")
        for table in tables:
            backend.sql(f"CREATE TABLE backup_{table} AS TABLE {table}")
        await add(http, "b.txt", "Crane two.")
        assert await texts(http, "crane") == ["Crane one.", "Crane two."]
        restore = [f"DELETE FROM {table}; INSERT INTO {table} TABLE backup_{table};" for table in tables]
        backend.sql("".join(restore))
        await add(http, "c.txt", "Crane three.")
        assert await texts(http, "crane") == ["Crane one.", "Crane three."]


NO_SPACE = """
CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
CREATE TRIGGER no_space BEFORE INSERT ON uploads FOR EACH ROW EXECUTE FUNCTION no_space();
"""


async def test_a_deployment_names_its_databases_full_disk(resources, backend):
    backend.sql(NO_SPACE)
    async with hosting(resources, admission.build) as http:
        refused = await http.post("/v1/uploads?name=a.txt", content="Words.")
    assert (refused.status_code, refused.json()["code"], refused.headers.get("retry-after")) == (507, "disk_full", None)
