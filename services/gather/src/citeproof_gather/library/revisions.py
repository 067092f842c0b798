"""Replaces a collection's document with a revision: one with other details, or its original read again."""

import citeproof_documents
from citeproof_contracts.documents import Added, Content, Form, Unreadable
from citeproof_contracts.library import DocumentDetails
from citeproof_gather.library import permissions, store, versions
from citeproof_gather.library.catalog import forget_files, lock_collection, no_such_document
from citeproof_gather.library.intake import ready_result
from citeproof_gather.library.library import Library
from citeproof_gather.library.originals import copy_original, find_original, read_original
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.tables import members
from citeproof_runtime.database import Database
from citeproof_runtime.principal import Principal


class Revisions:
    def __init__(self, database: Database, library: Library) -> None:
        self._database, self._library = database, library

    async def describe(self, caller: Principal, name: str, document_id: str, details: DocumentDetails) -> Added:
        stored = await self._load(caller.tenant_id, name, document_id)
        return await self._replace(caller, name, document_id, stored, details)

    async def reread(self, caller: Principal, name: str, document_id: str) -> Added:
        """Read the original again. If it has become unreadable, the document stays as it is."""
        tenant_id = caller.tenant_id
        old = (await self._load(tenant_id, name, document_id)).document
        original = await find_original(self._database, tenant_id, document_id)
        data = await read_original(self._database, original)
        url = None if old.form is Form.UPLOAD else old.url
        item, *others = await citeproof_documents.read(
            old.external_id or "", data, url=url, content_type=original.media_type
        )
        if others:
            item = Unreadable(code="unsupported_format", detail="it now holds several documents; add it again")
        if not isinstance(item, Content):
            return item.replace(external_id=old.external_id).added
        (new,) = await store.prepare(tenant_id, [item.replace(external_id=old.external_id, form=old.form)])
        return await self._replace(caller, name, document_id, new, DocumentDetails())

    async def _load(self, tenant_id: str, name: str, document_id: str) -> StoredDocument:
        if found := await self._library.store.load(tenant_id, [document_id]):
            return found[document_id]
        raise no_such_document(name)

    async def _replace(
        self, caller: Principal, name: str, old_id: str, new: StoredDocument, given: DocumentDetails
    ) -> Added:
        tenant_id = caller.tenant_id
        async with self._database.transaction() as connection:
            await store.lock_tenant(connection, tenant_id)
            collection = await lock_collection(connection, tenant_id, name)
            await permissions.require_own_document(connection, caller, collection.id, old_id, "change this document")
            held = versions.CURRENT_MEMBERS.where(
                members.c.collection_id == collection.id, members.c.document_id == old_id
            )
            if not (leaving := (await connection.execute(held)).all()):
                raise no_such_document(name)
            details = (leaving[0].details or {}) | given.model_dump(mode="json", exclude_none=True)
            new = new.with_details(tenant_id, details)
            added = ready_result(new.document.id, new.document)
            await store.insert(connection, tenant_id, [new])
            if new.document.id == old_id:
                return added.replace(unchanged=True)
            if not new.source:
                await copy_original(connection, old_id, new.document.id)
            joining = [versions.NewMember(member.file_id, new, details or None) for member in leaving]
            await versions.create_version(connection, collection, joining, leaving, {old_id: new.document.id})
            await forget_files(connection, leaving)
        self._library.intake.filed.set()
        return added.replace(replaced=(old_id,))
