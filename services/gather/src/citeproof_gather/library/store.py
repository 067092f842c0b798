"""Stores documents under ids derived from their tenant and content."""

import asyncio
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from pydantic_core import to_json
from sqlalchemy import Row, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.documents import Content, Document
from citeproof_contracts.library import DocumentDetails
from citeproof_documents.extracted import Extracted
from citeproof_documents.fingerprints import fingerprint_of, lookup_keys
from citeproof_gather.library.originals import store_originals
from citeproof_gather.library.sections import Span, section_spans, table_headers
from citeproof_gather.tables import documents
from citeproof_gather.tokenizer import language_of
from citeproof_runtime.bulk import among
from citeproof_runtime.resources import Resources
from citeproof_runtime.storage_quota import StorageQuota, limit_of

_BATCH_CHARACTERS = 2_000_000
_INSERT = text("""
    INSERT INTO gather.documents SELECT * FROM json_populate_recordset(NULL::gather.documents, CAST(:rows AS json))
    ON CONFLICT (id) DO UPDATE
    SET text = coalesce(documents.text, excluded.text), used_at = greatest(documents.used_at, excluded.used_at),
        fingerprint = coalesce(documents.fingerprint, excluded.fingerprint),
        lookup_keys = coalesce(documents.lookup_keys, excluded.lookup_keys), removed_at = NULL
    WHERE documents.text IS NULL OR excluded.used_at IS NOT NULL OR documents.removed_at IS NOT NULL
        OR (documents.fingerprint IS NULL AND excluded.fingerprint IS NOT NULL)
""")


def digest(*parts: object) -> str:
    return hashlib.sha256(to_json(parts)).hexdigest()[:32]


def _document_id(tenant_id: str, sha256: str, content: Content) -> str:
    about = (content.external_id, content.title, content.url, content.published, content.pages, content.form)
    return digest(tenant_id, sha256, *about, *filter(None, [content.entity]))


@dataclass(frozen=True)
class StoredDocument:
    """A document with its language and section spans, which search needs."""

    document: Document
    language: str
    spans: Sequence[Span]
    # These two are set only for a file that has just been read.
    source: Extracted | None = None
    fingerprint: Sequence[int] | None = None

    @classmethod
    def of(cls, tenant_id: str, content: Content) -> Self:
        sha256 = hashlib.sha256(content.text.encode()).hexdigest()
        fields = {name: getattr(content, name) for name in Content.model_fields}
        document = Document(**fields, id=_document_id(tenant_id, sha256, content), sha256=sha256)
        source = content if isinstance(content, Extracted) and content.original else None
        fingerprint = fingerprint_of(content.text) if source else None
        return cls(document, language_of(content.text), section_spans(content.text), source, fingerprint)

    def with_details(self, tenant_id: str, details: Mapping[str, object] | None) -> Self:
        """Return the document with the title, date and entity that a user gave, under the id that these give it."""
        document = self.document.replace(**DocumentDetails(**details or {}).model_dump(exclude_none=True))
        return replace(self, document=document.replace(id=_document_id(tenant_id, document.sha256, document)))

    @classmethod
    def of_row(cls, row: Row[Any]) -> Self:
        spans = list(zip(row.bounds[::2], row.bounds[1::2], strict=True))
        return cls(Document.model_validate(row._asdict()), row.language, spans, fingerprint=row.fingerprint)

    @cached_property
    def heads(self) -> dict[int, str]:
        return table_headers(self.document.text, self.spans)

    @property
    def likeness(self) -> str:
        """A content fingerprint, equal for copies of one document under different file names."""
        return digest(self.document.sha256, self.document.title, self.document.url)


async def prepare(tenant_id: str, contents: Iterable[Content]) -> list[StoredDocument]:
    return await asyncio.to_thread(lambda: [StoredDocument.of(tenant_id, content) for content in contents])


async def lock_tenant(connection: AsyncConnection, tenant_id: str, *, to_delete: bool = False) -> None:
    """Lock a tenant's documents until the transaction ends.

    Writers share the lock and deleters take it exclusively, so no document is deleted while it is being added again.
    """
    lock = func.pg_advisory_xact_lock if to_delete else func.pg_advisory_xact_lock_shared
    await connection.execute(select(lock(func.hashtext("documents"), func.hashtext(tenant_id))))


async def insert(
    connection: AsyncConnection, tenant_id: str, stored: Iterable[StoredDocument], used_at: datetime | None = None
) -> None:
    """Insert documents with their originals. The caller must hold the tenant's lock."""
    for batch in _batches(stored):
        rows = [
            {
                **vars(each.document),
                "tenant_id": tenant_id,
                "language": each.language,
                "bounds": [bound for span in each.spans for bound in span],
                "used_at": used_at,
                "fingerprint": each.fingerprint,
                "lookup_keys": each.fingerprint and lookup_keys(each.fingerprint, each.document.external_id or ""),
            }
            for each in batch
        ]
        await connection.execute(_INSERT, {"rows": to_json(rows).decode()})
        await store_originals(connection, {each.document.id: each.source for each in batch if each.source})


def _batches(stored: Iterable[StoredDocument]) -> Iterator[list[StoredDocument]]:
    """Yield batches of distinct documents in id order, so that two writers cannot deadlock."""
    batch: list[StoredDocument] = []
    characters = 0
    for _, each in sorted({each.document.id: each for each in stored}.items()):
        batch.append(each)
        characters += len(each.document.text)
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


class DocumentStore:
    def __init__(self, resources: Resources) -> None:
        self._database, self._clock = resources.database, resources.clock
        self._quota = StorageQuota()

    async def put(self, tenant_id: str, contents: Sequence[Content], *, within_quota: bool = False) -> list[Document]:
        """Store a run's own or fetched contents, and return one document for each, in order.

        `within_quota` is for contents that have not come through admission. It raises if the new ones do not fit.
        """
        if not contents:
            return []
        stored = await prepare(tenant_id, contents)
        async with self._database.transaction() as connection:
            await lock_tenant(connection, tenant_id)
            if within_quota:
                await self._require_room(connection, tenant_id, stored)
            await insert(connection, tenant_id, stored, self._clock())
        return [each.document for each in stored]

    async def _require_room(self, connection: AsyncConnection, tenant_id: str, stored: list[StoredDocument]) -> None:
        if (limit := await limit_of(connection, tenant_id)).storage_mb is None:
            return
        texts = {each.document.id: each.document.text for each in stored}
        held = select(documents.c.id).where(among(documents.c.id, texts), documents.c.text.is_not(None))
        if new := texts.keys() - set(await connection.scalars(held)):
            await self._quota.require_room(connection, tenant_id, limit, sum(len(texts[each].encode()) for each in new))

    async def get(self, tenant_id: str, document_id: str) -> Document | None:
        found = await self.load(tenant_id, [document_id])
        return found[document_id].document if found else None

    async def load(self, tenant_id: str, ids: Iterable[str]) -> dict[str, StoredDocument]:
        """Return the tenant's documents by id, omitting those whose text has been purged."""
        if not (wanted := list(ids)):
            return {}
        held = select(documents).where(
            documents.c.tenant_id == tenant_id, among(documents.c.id, wanted), documents.c.text.is_not(None)
        )
        return {row.id: StoredDocument.of_row(row) for row in await self._database.rows(held)}
