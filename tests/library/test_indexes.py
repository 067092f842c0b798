"""A replica's indexes on disk: reused after a restart, rebuilt when in doubt, and wiped of what is removed."""

import os
import random
import shutil

import numpy as np
import pytest

from citeproof_cli.administration import tenant_data
from citeproof_contracts.documents import Content
from citeproof_gather.library.store import DocumentStore, StoredDocument
from citeproof_gather.search import disk_index, vector_index
from citeproof_gather.search.folder import ReplicaFolder
from citeproof_gather.search.indexes import IndexCache
from citeproof_gather.search.keywords import KeywordIndex, SectionId, section_key
from citeproof_gather.search.vector_index import VectorIndex, VectorSnapshot
from citeproof_gather.search.vectors import VECTOR_DTYPE, embedder_name
from citeproof_models.local.catalog import Role
from tests.library.test_storage import add, corpus, serving

SECRET = "zyxwvutsrq"


class Replica:
    """One replica's indexes, apart from the service's own, which notes the documents that it reads."""

    def __init__(self, resources, backend, folder):
        self.resources, self.backend, self.folder = resources, backend, folder
        self.store, self.read = DocumentStore(resources), []
        self.indexes = IndexCache(resources.database, self, folder, hybrid=True)

    async def load(self, tenant_id, ids):
        stored = await self.store.load(tenant_id, ids)
        self.read += [each.document.external_id for each in stored.values()]
        return stored

    async def restart(self):
        await self.indexes.close()
        self.indexes, self.read = IndexCache(self.resources.database, self, self.folder, hybrid=True), []

    async def view(self):
        ((collection_id, version),) = self.backend.sql("SELECT id, version FROM collections")
        return await self.indexes.view("acme", collection_id, version)

    async def found(self, query):
        ids = [place.document_id for place, _ in (await self.view()).keywords.search(query, 10)]
        return sorted(each.document.external_id for each in (await self.store.load("acme", ids)).values())

    def embed(self):
        """Give each document a vector made of its id's bytes."""
        model = embedder_name(Role.EMBEDDER)
        self.backend.sql(
            f"INSERT INTO embeddings SELECT id, '{model}', 0, convert_to(reverse(id), 'UTF8') FROM documents"
            " ON CONFLICT DO NOTHING"
        )
        self.backend.sql(f"UPDATE collections SET embedded_version = version, embedder = '{model}'")


def holds(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
async def http(resources, monkeypatch):
    monkeypatch.setenv("CITEPROOF_EMBEDDINGS", "0")
    async with serving(resources) as http:
        await add(http, "c.jsonl", corpus(**{name: f"Crane {name}." for name in "bcdefg"}, a=f"Crane {SECRET}."))
        yield http


@pytest.fixture
async def replica(http, resources, backend, tmp_path):
    replica = Replica(resources, backend, tmp_path / "indexes")
    replica.embed()
    assert len((await replica.view()).vectors.blocks[0].keys) == 7
    assert holds(replica.folder, SECRET)
    yield replica
    await replica.indexes.close()


async def test_a_restarted_replica_reads_only_what_has_changed(http, replica, backend):
    await replica.restart()
    backend.sql("UPDATE embeddings SET model = 'out of reach'")
    assert (await replica.found(SECRET), replica.read) == (["a"], [])
    assert (await replica.view()).retrieval == "hybrid"
    await replica.restart()
    await add(http, "new.txt", f"Berth {SECRET}.")
    assert (await replica.found(SECRET), replica.read) == (["a", "new.txt"], ["new.txt"])


@pytest.mark.parametrize("stopped", [False, True])
async def test_a_removed_document_leaves_no_word_or_vector_on_disk(http, replica, backend, stopped):
    document_id = backend.value("SELECT id FROM documents WHERE external_id = 'a'")
    traces = (SECRET, document_id, document_id[::-1])
    assert all(holds(replica.folder, trace) for trace in traces)
    (await http.delete(f"/v1/collections/port/documents/{document_id}")).raise_for_status()
    if stopped:
        await replica.restart()
    else:
        assert await replica.found(SECRET) == []
    await replica.indexes.wipe_removed()
    assert not any(holds(replica.folder, trace) for trace in traces)
    assert await replica.found("crane") == list("bcdefg")


@pytest.mark.parametrize("replica_runs", [True, False])
async def test_an_erased_tenant_leaves_no_file(replica, resources, replica_runs):
    other = IndexCache(resources.database, replica.store, replica.folder, hybrid=False)
    await other.drop_unused()
    assert holds(replica.folder, SECRET)
    await tenant_data.erase(resources.database, "acme")
    await (replica.indexes.drop_unused() if replica_runs else replica.indexes.close())
    await other.drop_unused()
    await other.close()
    assert list(replica.folder.glob("*/*")) == []


async def test_an_index_that_is_long_unused_is_deleted(replica):
    await replica.restart()
    await replica.indexes.drop_unused()
    (index,) = replica.folder.glob("*/*")
    os.utime(index, (0, 0))
    await replica.indexes.drop_unused()
    assert not index.exists()


async def test_a_database_restored_while_the_replica_was_stopped_is_noticed(http, replica, backend):
    await replica.restart()
    await add(http, "new.txt", f"Berth {SECRET}.")
    backend.sql("UPDATE members SET added_in = 1; UPDATE collections SET version = 1")
    assert await replica.found(SECRET) == ["a", "new.txt"]


async def test_a_damaged_index_is_built_again(replica):
    for pattern in ("record.json", "documents.json", "meta.json", "*.term", "*.vectors.npy"):
        for damage in (os.remove, lambda path: os.truncate(path, 9)):
            await replica.restart()
            damage(next(replica.folder.rglob(pattern)))
            assert (await replica.found(SECRET), len(replica.read)) == (["a"], 7), pattern


async def test_an_index_is_built_again_after_an_upgrade_or_if_its_folder_goes(http, replica, monkeypatch):
    await replica.restart()
    monkeypatch.setattr(disk_index, "_code_digest", lambda: "newer")
    assert (await replica.found(SECRET), len(replica.read)) == (["a"], 7)
    shutil.rmtree(replica.folder)
    await add(http, "new.txt", f"Berth {SECRET}.")
    assert await replica.found(SECRET) == ["a", "new.txt"]


async def test_a_change_that_fails_half_way_is_not_taken_for_complete(http, replica, monkeypatch):
    def fail(index):
        raise OSError("No space left on device")

    await add(http, "new.txt", f"Berth {SECRET}.")
    with monkeypatch.context() as patch:
        patch.setattr(KeywordIndex, "commit", fail)
        with pytest.raises(OSError, match="No space"):
            await replica.view()
    assert await replica.found(SECRET) == ["a", "new.txt"]


async def test_vectors_are_used_only_once_every_section_has_one(http, replica, backend):
    await add(http, "new.txt", "Berth.")
    backend.sql("UPDATE collections SET embedded_version = version")
    assert (await replica.view()).retrieval == "keyword"
    replica.embed()
    assert (await replica.view()).retrieval == "hybrid"


def test_replicas_on_one_machine_never_share_a_folder(tmp_path):
    first, second = ReplicaFolder(tmp_path), ReplicaFolder(tmp_path)
    first.release()
    restarted = ReplicaFolder(tmp_path)
    assert restarted.path == first.path != second.path
    assert first.path.stat().st_mode & 0o077 == 0
    second.release()
    restarted.release()


def test_after_any_changes_a_wiped_keyword_index_equals_a_new_one(tmp_path):
    chance, index, held = random.Random(0), KeywordIndex(tmp_path), {}
    for step in range(12):
        texts = (" ".join(chance.choices(["crane", "berth", "tug.", "quay"], k=chance.randint(1, 900))) for _ in "abcd")
        new = [StoredDocument.of("acme", Content(text=f"{text} {step}")) for text in texts]
        held |= {each.document.id: each for each in new}
        index.add(new)
        index.commit()
        if step % 3:
            continue
        gone = list(held) if step == 3 else chance.sample(sorted(held), 2)
        index.remove([held.pop(key).document.id for key in gone])
        index.wipe_removed()
        (fresh := KeywordIndex()).add(held.values())
        assert not index.segments_with_removals()
        assert dict(index.snapshot().search("tug crane", 999)) == pytest.approx(
            dict(fresh.snapshot().search("tug crane", 999))
        )


def test_after_any_changes_the_vector_index_finds_the_nearest(tmp_path, monkeypatch):
    monkeypatch.setattr(vector_index, "_BLOCK_ROWS", 8)
    chance, index, held = np.random.default_rng(0), VectorIndex(tmp_path), {}
    for number in range(1, 16):
        matrix = chance.normal(size=(chance.integers(1, 12), 16)).astype(VECTOR_DTYPE)
        index.add(np.array([section_key(number, row) for row in range(len(matrix))]), matrix)
        held[number] = matrix
        if number % 3 == 0:
            del held[gone := chance.choice(list(held))]
            index.remove([gone])
        query = chance.normal(size=16).astype(VECTOR_DTYPE).astype(np.float32)
        scores = {SectionId(str(n), row): float(vector @ query) for n in held for row, vector in enumerate(held[n])}
        found = VectorSnapshot(Role.EMBEDDER, index.blocks, {n: str(n) for n in held}).nearest(query, 5)
        assert dict(found) == pytest.approx(dict(sorted(scores.items(), key=lambda item: -item[1])[:5]), abs=1e-3)
    assert len(list(tmp_path.iterdir())) == 2 * len(index.blocks)
