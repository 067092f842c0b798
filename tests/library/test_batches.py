"""Small files that share a request and a commit fare as they would alone."""

from base64 import b64encode

import pytest

import citeproof_documents
from citeproof_contracts.library import MAX_BATCH_BYTES
from tests.library.test_storage import add, corpus, serving, texts, without_embeddings  # noqa: F401
from tests.support.hosting import calling_as
from tests.support.waiting import eventually

FILES = {
    "a.txt": "Crane one is blue.",
    "empty.txt": "",
    "rows.jsonl": corpus(x="Crane two.", y=" "),
    "cut.pdf": "%PDF-1.4 and no more",
    "b.md": "# Port\n\nCrane three.",
}


async def send(http, files, collection="port"):
    sent = [{"name": name, "content": b64encode(text.encode()).decode()} for name, text in files]
    return await http.post("/v1/uploads/batch", params={"collection": collection}, json={"files": sent})


async def add_batch(http, files):
    read = await http.post("/v1/readings/batch?wait=60", json=(await send(http, files.items())).json())
    return [result["added"] for result in read.json()["results"]]


@pytest.mark.parametrize("files_a_turn", [2, 100])
async def test_each_file_gets_the_result_that_it_would_get_alone(resources, backend, monkeypatch, files_a_turn):
    read = citeproof_documents.read_some
    monkeypatch.setattr(citeproof_documents, "read_some", lambda files: read(files[:files_a_turn]))
    async with serving(resources) as http:
        for files in (FILES, FILES | {"a.txt": "Crane one is blue too."}):
            assert await add_batch(http, files) == [await add(http, *file, "alone") for file in files.items()]
        assert await texts(http, "blue") == ["Crane one is blue too."]
        await eventually(lambda: not backend.value("SELECT count(*) FROM uploads WHERE content IS NOT NULL"))


async def test_a_batch_that_is_refused_stores_nothing(resources, backend):
    backend.limit("acme", storage_mb=0)
    async with serving(resources) as http:
        for files, code in [
            ([], "invalid_input"),
            ([("a", "One."), ("a", "Two.")], "invalid_input"),
            ([("a", "One."), ("b", "x" * MAX_BATCH_BYTES)], "input_too_large"),
            ([("a", "One.")], "storage_quota_exhausted"),
        ]:
            assert (await send(http, files)).json()["code"] == code
        garbled = await http.post("/v1/uploads/batch", json={"files": [{"name": "a", "content": "Not base64, this"}]})
        assert garbled.json()["code"] == "invalid_input"
    assert not backend.value("SELECT count(*) FROM uploads")


async def test_results_are_refused_if_one_upload_is_unknown_or_another_tenants(resources):
    async with serving(resources) as http:
        sent = (await send(http, [("a.txt", "One.")])).json()
        assert (await http.post("/v1/readings/batch", json=sent, headers=calling_as("globex"))).status_code == 404
        assert (
            await http.post("/v1/readings/batch", json={"upload_ids": [*sent["upload_ids"], "0"]})
        ).status_code == 404


def test_add_sends_small_files_together_and_reports_in_order(citeproof, tmp_path, monkeypatch):
    client, singly = citeproof.client, []
    upload = client.upload
    monkeypatch.setattr(
        client, "upload", lambda path, *more, **named: singly.append(path.name) or upload(path, *more, **named)
    )
    for name, text in {"a.txt": "Crane one.", "b.txt": "Crane two. " * 10_000, "c.txt": "", "d.txt": "Four."}.items():
        (tmp_path / name).write_text(text)
    added = client.add(tmp_path, collection="together")
    assert [(each.external_id[-5], each.status) for each in added] == [
        ("a", "ready"),
        ("b", "ready"),
        ("c", "unreadable"),
        ("d", "ready"),
    ]
    assert singly == ["b.txt"]


def test_one_file_that_a_batch_cannot_hold_does_not_stop_the_rest(citeproof, tmp_path):
    deep = tmp_path.joinpath(*["d" * 250] * 9)
    deep.mkdir(parents=True)
    for folder in (tmp_path, deep):
        (folder / "a.txt").write_text("Crane one.")
    added = citeproof.client.add(tmp_path, collection="deep")
    assert [(each.reason or "").partition(":")[0] for each in added] == ["", "input_too_large"]
