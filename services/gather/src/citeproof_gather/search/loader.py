"""Brings an index on disk to a version of its collection, by reading from PostgreSQL only what it lacks."""

import asyncio
from collections.abc import Collection

import numpy as np
from sqlalchemy import select

from citeproof_gather.library.sql import SECTION_COUNT, in_version
from citeproof_gather.library.store import DocumentStore
from citeproof_gather.search.disk_index import DiskIndex, VersionKey
from citeproof_gather.search.keywords import section_key
from citeproof_gather.search.vectors import VECTOR_DTYPE, embedder_name
from citeproof_gather.tables import documents, embeddings, members
from citeproof_models.local.catalog import Role
from citeproof_runtime.bulk import among
from citeproof_runtime.database import Database

# Sections, and not documents, as one document may have thousands.
_BATCH_SECTIONS = 2_000
_VECTOR_BATCH_SECTIONS = 16_000


class IndexLoader:
    def __init__(self, database: Database, store: DocumentStore) -> None:
        self._database, self._store = database, store

    async def load_keywords(self, files: DiskIndex, tenant_id: str, collection_id: str, key: VersionKey) -> None:
        held = select(members.c.likeness, members.c.document_id).where(in_version(collection_id, key.version))
        # Of several copies, the one that was added first is the one that is found.
        first = {row.likeness: row.document_id for row in await self._database.rows(held.order_by(members.c.id.desc()))}
        wanted = set(first.values())
        batches = await self._batches(wanted - files.keywords.numbers.keys(), _BATCH_SECTIONS)
        files.begin_change()
        if gone := files.keywords.numbers.keys() - wanted:
            await asyncio.to_thread(files.remove, gone)
        if len(gone) > len(wanted) / 4:
            # Until they are wiped, removed sections count in the statistics of the terms.
            await asyncio.to_thread(files.keywords.wipe_removed)
        for ids in batches:
            stored = await self._store.load(tenant_id, ids)
            await asyncio.to_thread(files.keywords.add, stored.values())
        await asyncio.to_thread(files.save, key)

    async def load_vectors(self, files: DiskIndex, key: VersionKey, embedder: Role) -> bool:
        """Return whether every section now has its vector. One may not, as when it was removed unembedded."""
        model, vectors, numbers = embedder_name(embedder), files.vectors, files.keywords.numbers
        sections = files.keywords.section_count
        if files.embedder != model or len(vectors) != sections:
            files.begin_change()
            if files.embedder != model:
                vectors.clear()
            files.embedder, held = model, vectors.document_numbers()
            stored = select(*embeddings.c["document_id", "section", "vector"]).where(embeddings.c.model == model)
            missing = [document_id for document_id, number in numbers.items() if number not in held]
            for ids in await self._batches(missing, _VECTOR_BATCH_SECTIONS):
                if rows := await self._database.rows(stored.where(among(embeddings.c.document_id, ids))):
                    keys = np.array([section_key(numbers[row.document_id], row.section) for row in rows])
                    matrix = np.frombuffer(b"".join(row.vector for row in rows), VECTOR_DTYPE).reshape(len(rows), -1)
                    await asyncio.to_thread(vectors.add, keys, matrix)
            if len(vectors) != sections:
                # A document that has only some of its vectors would never be asked for the rest.
                vectors.remove(vectors.document_numbers() - held)
            await asyncio.to_thread(files.save, key)
        return len(vectors) == sections > 0

    async def _batches(self, ids: Collection[str], sections: int) -> list[list[str]]:
        """Split document ids into batches of about that many sections."""
        sizes = select(documents.c.id, SECTION_COUNT.label("sections")).where(among(documents.c.id, ids))
        batches: list[list[str]] = []
        room = 0
        for row in await self._database.rows(sizes.order_by(documents.c.id)) if ids else ():
            if room <= 0:
                batches.append([])
                room = sections
            batches[-1].append(row.id)
            room -= row.sections
        return batches
