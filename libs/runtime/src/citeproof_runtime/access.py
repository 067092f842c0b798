"""What a private collection hides from a caller: itself, its documents, and the runs that read it.

A caller from whom nothing is hidden, which is the usual one, costs no query here.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Exists,
    Text,
    cast,
    exists,
    func,
    literal_column,
    select,
    text,
    true,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.principal import Principal
from citeproof_runtime.tables import runs
from citeproof_views.admission import upload_owners
from citeproof_views.gather import collections, memberships
from citeproof_views.publish import reports

_COLLECTIONS_READ = func.array_remove(
    func.array_append(runs.c.inherited_collections, runs.c.collection_id), None, type_=ARRAY(Text)
)
# Spelt as in the index on runs, which a bound parameter would not match.
_UPLOADS_READ = literal_column("(runs.input -> 'uploads')", JSONB)

_READ_PRIVATE_SQL = """EXISTS (
    SELECT FROM gather.collection_access_v1 limited WHERE limited.tenant_id = {run}.tenant_id
    AND limited.collection_id = ANY(array_append({run}.inherited_collections, {run}.collection_id))
)"""
# Whether a run's steps and ending are kept from its tenant's apps. One with no user is an app's, which awaits them.
IS_PRIVATE_SQL = f"({{run}}.user_id IS NOT NULL AND {_READ_PRIVATE_SQL})"
IS_PRIVATE = literal_column(IS_PRIVATE_SQL.format(run="runs"), Boolean)


def _texts(values: Collection[str]) -> ColumnElement[Any]:
    return cast(list(values), ARRAY(Text))


def visible_runs(caller: Principal) -> ColumnElement[bool]:
    """Return the condition that a run of the caller's tenant read no collection that is hidden from them."""
    return ~_COLLECTIONS_READ.overlap(_texts(caller.hidden)) if caller.hidden else true()


def of_visible_run(caller: Principal, run_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Return the condition that a row's `run_id` names a run that the caller may see."""
    return exists().where(runs.c.id == run_id, visible_runs(caller)) if caller.hidden else true()


def visible_collections(caller: Principal) -> ColumnElement[bool]:
    """Return the condition for the caller's collections in `collections_v1`."""
    return (collections.c.tenant_id == caller.tenant_id) & collections.c.id.not_in(caller.hidden)


async def hidden_names(connection: AsyncConnection, caller: Principal) -> set[str]:
    """Return the names of the collections that are hidden from the caller."""
    named = select(collections.c.name).where(collections.c.id.in_(caller.hidden))
    return set(await connection.scalars(named)) if caller.hidden else set()


async def hides_run(connection: AsyncConnection, caller: Principal, run_id: str) -> bool:
    hidden = exists().where(runs.c.id == run_id, ~visible_runs(caller))
    return bool(caller.hidden and await connection.scalar(select(hidden)))


async def private_among(connection: AsyncConnection, run_ids: Collection[str]) -> set[str]:
    """Return those of the runs that read a private collection, themselves or through earlier runs."""
    private = select(runs.c.id).where(runs.c.id == _texts(run_ids).any_(), text(_READ_PRIVATE_SQL.format(run="runs")))
    return set(await connection.scalars(private)) if run_ids else set()


async def hides_document(connection: AsyncConnection, caller: Principal, document_id: str) -> bool:
    """Return whether a hidden collection or report has the document, and no visible one does.

    The same content has the same id wherever it is added, so one document can be in both.
    """
    if not caller.hidden:
        return False
    held = select(memberships.c.collection_id).where(memberships.c.document_id == document_id)
    holders = set(await connection.scalars(held))
    if holders - caller.hidden:
        return False
    naming = exists().where(reports.c.tenant_id == caller.tenant_id, reports.c.document_ids.contains([document_id]))
    is_hidden = reports.c.collection_ids.overlap(_texts(caller.hidden))
    if not (holders or await connection.scalar(select(naming.where(is_hidden)))):
        return False
    # A request may name any id, which shows nothing of what its run read.
    cited = naming.where(~is_hidden, func.strpos(cast(reports.c.input, Text), document_id) == 0)
    return not await connection.scalar(select(cited))


async def hides_upload(connection: AsyncConnection, caller: Principal, upload_ids: Collection[str]) -> bool:
    """Return whether one of the uploads is another user's, and is for a collection or only for hidden runs."""
    if not (caller.hidden and upload_ids):
        return False

    def read_by(condition: ColumnElement[bool]) -> Exists:
        reads = _UPLOADS_READ.has_key(upload_owners.c.id)
        return exists().where(runs.c.tenant_id == caller.tenant_id, reads, condition)

    hidden = exists().where(
        upload_owners.c.id.in_(upload_ids),
        upload_owners.c.user_id.is_distinct_from(caller.user_id),
        upload_owners.c.collection.is_not(None) | read_by(~visible_runs(caller)),
        ~read_by(visible_runs(caller)),
    )
    return bool(await connection.scalar(select(hidden)))


def no_such_collection(name: str) -> CiteproofError:
    return CiteproofError(Code.NOT_FOUND, f"there is no collection named {name} that you may use")


def limited_to_others(name: str) -> CiteproofError:
    message = f"the collection {name} is limited to other users; use another, or ask its owner or an admin"
    return CiteproofError(Code.FORBIDDEN, message)


async def collections_read_by(connection: AsyncConnection, run_ids: Collection[str]) -> list[str]:
    """Return the ids of the collections that these runs read, themselves or through earlier runs."""
    read = select(func.unnest(_COLLECTIONS_READ)).distinct().where(runs.c.id.in_(run_ids))
    return list(await connection.scalars(read)) if run_ids else []


async def inherit_limits(connection: AsyncConnection, run_id: str, earlier_run_ids: Collection[str]) -> None:
    """Have a run be limited as these earlier runs are, now and later. Call it before taking anything from them."""
    if read := await collections_read_by(connection, earlier_run_ids):
        both = (
            select(func.unnest(func.array_cat(runs.c.inherited_collections, _texts(read)))).distinct().correlate(runs)
        )
        inherited = func.array(both.scalar_subquery())
        await connection.execute(update(runs).where(runs.c.id == run_id).values(inherited_collections=inherited))
