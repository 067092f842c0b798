"""Lists and removes collections and their documents."""

from collections.abc import Sequence
from datetime import datetime
from shlex import quote
from typing import Any

from sqlalchemy import Row, Select, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.access import Action
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import CollectionRenamed
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION
from citeproof_contracts.library import Collection, Embedding, Member, MemberPage
from citeproof_gather.library import former_names, permissions, retention, versions
from citeproof_gather.library.settings import EmbeddingSettings
from citeproof_gather.library.sql import in_latest
from citeproof_gather.library.store import lock_tenant
from citeproof_gather.search.vectors import embedder_for, embedder_name
from citeproof_gather.tables import collection_access, collections, documents, embeddings, files, members
from citeproof_runtime import access, audit_log
from citeproof_runtime.bulk import among
from citeproof_runtime.principal import Principal
from citeproof_runtime.resources import Resources


class Catalog:
    def __init__(self, resources: Resources, settings: EmbeddingSettings) -> None:
        self._database, self._outbox, self._settings = resources.database, resources.outbox, settings

    async def now(self) -> datetime:
        """Return the time by the database's clock, which is the one that dates a removal."""
        now: datetime = (await self._database.rows(select(func.now())))[0][0]
        return now

    async def find(self, caller: Principal, name: str) -> Row[Any]:
        row = _require_collection(await self._database.row(_select_by_name(caller.tenant_id, name)), name)
        if row.id in caller.hidden:
            raise access.no_such_collection(name)
        return row

    async def find_if_any(self, caller: Principal, name: str) -> Row[Any] | None:
        visible = collections.c.id.not_in(caller.hidden)
        return await self._database.row(_select_by_name(caller.tenant_id, name).where(visible))

    async def collections(self, caller: Principal) -> list[Collection]:
        visible = collections.c.tenant_id == caller.tenant_id, collections.c.id.not_in(caller.hidden)
        named = select(collections).where(*visible, collections.c.name.is_not(None))
        return [await self.describe(row) for row in await self._database.rows(named.order_by(collections.c.name))]

    async def describe(self, row: Row[Any]) -> Collection:
        model = embedder_name(embedder_for(row.sections, row.english_sections))
        state, embedded = Embedding.COMPLETE, row.sections
        if not self._settings.embeddings:
            state, embedded = Embedding.OFF, 0
        elif (row.embedded_version, row.embedder) != (row.version, model):
            done = select(func.count()).where(
                in_latest(row.id), embeddings.c.document_id == members.c.document_id, embeddings.c.model == model
            )
            ((embedded,),) = await self._database.rows(done)
            state = Embedding.FAILED if row.embedding_error else Embedding.PENDING
        limited = await self._database.row(
            select(collection_access.c.users).filter_by(tenant_id=row.tenant_id, collection_id=row.id)
        )
        return Collection(**row._asdict(), embedding=state, embedded=embedded, users=limited.users if limited else None)

    async def set_users(self, caller: Principal, name: str, users: Sequence[str] | None) -> Row[Any]:
        """Limit a collection to `users`, or with None open it. A new one is made, so that it can start out private."""
        async with self._database.transaction() as connection:
            await lock_tenant(connection, caller.tenant_id)
            if users is None:
                collection = await lock_collection(connection, caller.tenant_id, name)
            else:
                collection = await versions.open_collection(connection, caller.tenant_id, name, caller.user_id)
            await permissions.set_users(connection, caller, collection, users)
        return collection

    async def documents(self, caller: Principal, name: str, after: int, limit: int) -> MemberPage:
        collection = await self.find(caller, name)
        listed = (
            select(
                *members.c["id", "document_id"],
                *documents.c["external_id", "title", "url", "published", "entity"],
                func.nullif(func.jsonb_array_length(documents.c.pages), 0).label("pages"),
                select(files.c.added_by).where(files.c.id == members.c.file_id).label("added_by"),
            )
            .join_from(members, documents)
            .where(in_latest(collection.id), members.c.id > after)
        )
        rows = await self._database.rows(listed.order_by(members.c.id).limit(limit + 1))
        page = tuple(Member.model_validate(row._asdict()) for row in rows[:limit])
        return MemberPage(documents=page, next=str(rows[limit - 1].id) if len(rows) > limit else None)

    async def rename(self, caller: Principal, name: str, new_name: str) -> Row[Any]:
        tenant_id = caller.tenant_id
        named = update(collections).where(collections.c.tenant_id == tenant_id, collections.c.name == name)
        try:
            async with self._outbox.transaction() as transaction:
                await lock_tenant(transaction.connection, tenant_id, to_delete=True)
                collection = await lock_collection(transaction.connection, tenant_id, name)
                await permissions.require_own_collection(transaction.connection, caller, collection, "rename")
                if new_name == DEFAULT_COLLECTION:
                    caller.require_owner(None, "make a collection the default one")
                changed = await transaction.execute(named.values(name=new_name).returning(collections))
                renamed = _require_collection(changed.first(), name)
                await former_names.record(transaction.connection, tenant_id, name, collection.id)
                await audit_log.record(transaction.connection, caller, Action.COLLECTION_RENAMED, name, new_name)
                transaction.emit(tenant_id, CollectionRenamed(old_name=name, new_name=new_name))
        except IntegrityError:
            raise CiteproofError(Code.INVALID_INPUT, f"name: there is already a collection named {new_name}") from None
        return renamed

    async def remove(
        self, caller: Principal, name: str, document_id: str | None = None, replaced_by: str | None = None
    ) -> None:
        """Remove one document or, without `document_id`, the whole collection, which frees its name.

        A document that is `replaced_by` another stays readable for the runs that read it, until it is removed again.
        """
        tenant_id = caller.tenant_id
        async with self._database.transaction() as connection:
            await lock_tenant(connection, tenant_id, to_delete=True)
            collection = await lock_collection(connection, tenant_id, name)
            held = versions.CURRENT_MEMBERS.where(members.c.collection_id == collection.id)
            kept = update(members).where(members.c.collection_id == collection.id, members.c.replaced_by.is_not(None))
            if replaced_by and not (
                replaced_by != document_id
                and (await connection.execute(held.where(members.c.document_id == replaced_by))).first()
            ):
                raise CiteproofError(Code.INVALID_INPUT, f"replaced_by: must be another document of {name}")
            if document_id:
                await permissions.require_own_document(
                    connection, caller, collection.id, document_id, "remove this document"
                )
                detail = f"from {name}, replaced by {replaced_by}" if replaced_by else f"from {name}"
                await audit_log.record(connection, caller, Action.DOCUMENT_DELETED, document_id, detail)
                held = held.where(members.c.document_id == document_id)
                kept = kept.where(members.c.document_id == document_id)
            else:
                await permissions.require_own_collection(connection, caller, collection, "delete")
                await audit_log.record(connection, caller, Action.COLLECTION_DELETED, name)
                await connection.execute(update(collections).where(collections.c.id == collection.id).values(name=None))
                await former_names.record(connection, tenant_id, name, collection.id)
            leaving = (await connection.execute(held)).all()
            freed = 0 if replaced_by else (await connection.execute(kept.values(replaced_by=None))).rowcount
            if document_id and not leaving and not freed:
                raise no_such_document(name)
            successors = {document_id: replaced_by} if document_id and replaced_by else {}
            await versions.create_version(connection, collection, (), leaving, successors)
            await forget_files(connection, leaving)
            await retention.sweep_collection(connection, tenant_id, collection.id)


async def lock_collection(connection: AsyncConnection, tenant_id: str, name: str) -> Row[Any]:
    return _require_collection(
        (await connection.execute(_select_by_name(tenant_id, name).with_for_update())).first(), name
    )


async def forget_files(connection: AsyncConnection, leaving: Sequence[versions.MemberRow]) -> None:
    """Have these members' files parsed if they are added again, as the collection no longer has all of them."""
    touched = update(files).where(among(files.c.id, {member.file_id for member in leaving}))
    await connection.execute(touched.values(sha256="", added=""))


def no_such_document(name: str) -> CiteproofError:
    return CiteproofError(Code.NOT_FOUND, f"the collection {name} has no such document")


def _select_by_name(tenant_id: str, name: str) -> Select[Any]:
    return select(collections).where(collections.c.tenant_id == tenant_id, collections.c.name == name)


def _require_collection(collection: Row[Any] | None, name: str) -> Row[Any]:
    if collection is None:
        how = "citeproof add PATH" + ("" if name == DEFAULT_COLLECTION else f" --collection {quote(name)}")
        raise CiteproofError(Code.NOT_FOUND, f"there is no collection named {name}: `{how}` makes it")
    return collection
