"""Who may change a collection and its documents, and which users a private collection is limited to."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Row, delete, exists, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.access import Action
from citeproof_contracts.documents import Unreadable
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION
from citeproof_gather.library.sql import in_latest
from citeproof_gather.tables import collection_access, files, members
from citeproof_runtime import access, accounts, audit_log
from citeproof_runtime.bulk import among
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import users
from citeproof_views.admission import upload_owners

_ADDED_BY = select(files.c.added_by).outerjoin_from(members, files, files.c.id == members.c.file_id).distinct()


async def require_own_document(
    connection: AsyncConnection, caller: Principal, collection_id: str, document_id: str, to_do: str
) -> None:
    """Raise unless the caller added the document, or is an admin."""
    if not caller.is_admin:
        held = _ADDED_BY.where(members.c.collection_id == collection_id, members.c.document_id == document_id)
        current = (await connection.scalars(held.where(members.c.removed_in.is_(None)))).all()
        for added_by in current or await connection.scalars(held):
            caller.require_owner(added_by, to_do)


async def require_own_collection(
    connection: AsyncConnection, caller: Principal, collection: Row[Any], verb: str
) -> None:
    """Raise unless the caller made the collection and added all of its documents, or is an admin."""
    caller.require_owner(collection.owner_id, f"{verb} the collection {collection.name}")
    others = _ADDED_BY.where(in_latest(collection.id), files.c.added_by.is_distinct_from(caller.user_id))
    if not caller.is_admin and await connection.scalar(select(exists(others))):
        caller.require_owner(None, f"{verb} the collection {collection.name}, as other users have added to it")


async def set_users(
    connection: AsyncConnection, caller: Principal, collection: Row[Any], named: Sequence[str] | None
) -> None:
    """Limit a locked collection to the `named` users or, with None, open it. A member cannot leave themselves out."""
    this = collection_access.c.collection_id == collection.id
    if await connection.scalar(select(exists().where(this))):
        caller.require_owner(collection.owner_id, f"change who may use the collection {collection.name}")
    elif collection.name == DEFAULT_COLLECTION:
        caller.require_owner(None, "limit the default collection")
    else:
        await require_own_collection(connection, caller, collection, "limit")
    await connection.execute(delete(collection_access).where(this))
    detail = "everyone"
    if named is not None:
        allowed = await _existing_users(connection, caller.tenant_id, named)
        if caller.user_id and not caller.is_admin:
            allowed.add(caller.user_id)
        row = {"collection_id": collection.id, "tenant_id": caller.tenant_id, "users": sorted(allowed)}
        await connection.execute(insert(collection_access).values(row))
        detail = ", ".join(sorted(allowed)) or "only admins"
    await audit_log.record(connection, caller, Action.ACCESS_CHANGED, collection.name, detail)


async def _existing_users(connection: AsyncConnection, tenant_id: str, named: Sequence[str]) -> set[str]:
    """Return the named users. Single sign-on writes an email address in lower case, so that form is tried too."""
    known = set(await connection.scalars(select(users.c.id).filter_by(tenant_id=tenant_id)))
    if unknown := [name for name in named if name not in known and name.lower() not in known]:
        message = f"users: there is no user {unknown[0]}; they need a key, or to have signed in once"
        raise CiteproofError(Code.INVALID_INPUT, message)
    return {name if name in known else name.lower() for name in named}


async def uploaders(connection: AsyncConnection, tenant_id: str, upload_ids: Collection[str]) -> dict[str, Principal]:
    """Return each upload's sender, by the upload's id, with the rights that they have now."""
    sent = select(*upload_owners.c["id", "user_id"]).where(among(upload_owners.c.id, upload_ids))
    senders = {row.id: row.user_id for row in await connection.execute(sent)}
    found = {user: await accounts.principal_for_user(connection, tenant_id, user) for user in {*senders.values(), None}}
    return {upload_id: found[senders.get(upload_id)] for upload_id in upload_ids}


def refusal_of_upload(sender: Principal, collection: Row[Any], changed: Sequence[Row[Any]]) -> Unreadable | None:
    """Return why an upload may not be stored, if so. `changed` are the members of a file that it would change."""
    if collection.id in sender.hidden:
        return Unreadable(code=Code.FORBIDDEN, detail=access.limited_to_others(collection.name).message)
    try:
        # An upload from before senders were recorded was an admin's.
        for member in changed if sender.user_id else ():
            sender.require_owner(
                member.added_by, "replace the file that is already there; add yours under another name"
            )
    except CiteproofError as error:
        return Unreadable(code=error.code, detail=error.message)
    return None
