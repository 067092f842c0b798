"""Embeds sections in the background after keyword indexing. Any free replica takes one turn at a collection."""

import asyncio
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import Row, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert as upsert
from sqlalchemy.exc import IntegrityError

from citeproof_contracts.errors import CiteproofError
from citeproof_gather.library.library import Library
from citeproof_gather.library.sql import SECTION_COUNT, in_latest
from citeproof_gather.search.keywords import SectionId, searchable_text
from citeproof_gather.search.vectors import EMBEDDERS, VECTOR_DTYPE, embedder_for, embedder_name
from citeproof_gather.tables import collections, documents, embeddings, members
from citeproof_models.local.catalog import Role
from citeproof_runtime.database import Database, is_outage
from citeproof_runtime.failures import redacted

_POLL_SECONDS = 2
# Uploads being parsed go first, as a user is waiting, but a steady stream of them must not stop embedding.
_PAUSE_FOR_UPLOADS_SECONDS = 2
_TURN_SECONDS = 10
_SECTIONS_PER_TURN = 512
# Enough to keep the cores busy. A run's inference takes priority over any embedding work that has not started.
_BATCH_SIZE = 4
# A replica that dies holds up a collection for this long. One that is merely slow only has some work done twice.
_LEASE = timedelta(seconds=3 * _TURN_SECONDS)
_RETRY_DELAY = timedelta(minutes=1)


class EmbeddingWorker:
    def __init__(self, database: Database, library: Library) -> None:
        self._database, self._library = database, library

    async def catch_up(self) -> None:
        """Embed pending collections. Wakes at once for this replica's uploads, and polls for other changes."""
        filed = self._library.intake.filed
        with suppress(TimeoutError):
            await asyncio.wait_for(filed.wait(), _POLL_SECONDS)
        filed.clear()
        while collection := await self._claim():
            outcome: dict[str, Any] = {"embedding_due_at": func.now(), "embedding_error": None}
            try:
                embedder = embedder_for(collection.sections, collection.english_sections)
                if await self._take_turn(collection, embedder):
                    outcome |= {"embedded_version": collection.version, "embedder": embedder_name(embedder)}
            except IntegrityError:
                pass  # A document was deleted meanwhile, and the next turn goes on without it.
            except Exception as error:
                if is_outage(error):
                    raise
                cause = error if isinstance(error, CiteproofError) else f"{type(error).__name__}: {error}"
                outcome = {"embedding_due_at": func.now() + _RETRY_DELAY, "embedding_error": redacted(cause)}
            finally:
                await self._database.rows(update(collections).where(collections.c.id == collection.id).values(outcome))

    async def _claim(self) -> Row[Any] | None:
        """Lease the next collection that needs embedding, if there is one."""
        behind = collections.c.embedded_version < collections.c.version
        other_model = collections.c.embedder.not_in([embedder_name(role) for role in EMBEDDERS])
        due = select(collections.c.id).where(behind | other_model, collections.c.embedding_due_at <= func.now())
        first = due.order_by(collections.c.embedding_due_at).limit(1).with_for_update(skip_locked=True, key_share=True)
        lease = update(collections).where(collections.c.id == first.scalar_subquery())
        return await self._database.row(lease.values(embedding_due_at=func.now() + _LEASE).returning(collections))

    async def _take_turn(self, collection: Row[Any], embedder: Role) -> bool:
        """Embed sections for one time slice. Return whether every section now has its embedding."""
        deadline = time.monotonic() + _TURN_SECONDS
        places = await self._missing(collection.id, embedder_name(embedder))
        if not places:
            return True
        if not self._library.intake.busy:
            # Keywords first: the first search needs them, and would otherwise build them in a race for the cores.
            await self._library.indexes.view(collection.tenant_id, collection.id, collection.version)
        from citeproof_models.local.inference import embed

        stored = await self._library.store.load(collection.tenant_id, {place.document_id for place in places})
        present = [place for place in places if place.document_id in stored]
        for start in range(0, len(present), _BATCH_SIZE):
            if self._library.intake.busy:
                await asyncio.sleep(_PAUSE_FOR_UPLOADS_SECONDS)
            batch = present[start : start + _BATCH_SIZE]
            vectors = await embed(
                [searchable_text(stored[key], section) for key, section in batch], embedder, background=True
            )
            rows = [
                {**place._asdict(), "model": embedder_name(embedder), "vector": vector.astype(VECTOR_DTYPE).tobytes()}
                for place, vector in zip(batch, vectors, strict=True)
            ]
            await self._database.rows(upsert(embeddings).values(rows).on_conflict_do_nothing())
            if time.monotonic() > deadline:
                return False
        return len(places) < _SECTIONS_PER_TURN

    async def _missing(self, collection_id: str, model: str) -> list[SectionId]:
        sections = (
            select(members.c.document_id, func.generate_series(0, SECTION_COUNT - 1).label("section"))
            .join_from(members, documents)
            .where(in_latest(collection_id))
            .subquery()
        )
        embedded = exists().where(
            embeddings.c.document_id == sections.c.document_id,
            embeddings.c.model == model,
            embeddings.c.section == sections.c.section,
        )
        rows = await self._database.rows(select(sections).where(~embedded).limit(_SECTIONS_PER_TURN))
        return [SectionId(row.document_id, row.section) for row in rows]
