"""The routes that receive uploaded files."""

from contextlib import nullcontext
from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Header, Query, Request
from pydantic import AwareDatetime
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission import plans, uploads
from citeproof_admission.upload_bodies import UploadBody, receiving
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import UploadReceived
from citeproof_contracts.kinds.scope import CollectionName, Url
from citeproof_contracts.library import MAX_BATCH_BYTES, UploadBatch, UploadIds
from citeproof_contracts.values import Value, storable
from citeproof_runtime import access, telemetry
from citeproof_runtime.fair_semaphore import FairSemaphore
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.principal import Principal
from citeproof_runtime.resources import Resources
from citeproof_runtime.storage_quota import StorageQuota

_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}

_Collection = Annotated[CollectionName | None, Query(description="With none, it is for runs that name it.")]
_Since = Annotated[
    AwareDatetime | None,
    Query(description="For one of a series: when that began. A collection removed since is not made again."),
]
_Password = Annotated[str, Header(max_length=1_000, description="Percent-encoded.")]


class Received(Value):
    upload_id: str


def routes(resources: Resources, quota: StorageQuota) -> APIRouter:
    router = APIRouter(prefix="/v1/uploads", tags=["documents"])
    # Each upload that is being received holds a few copies of one piece.
    turns = FairSemaphore(12, spare=12)

    @router.post("", status_code=202, openapi_extra={"requestBody": _FILE})
    async def upload(
        request: Request,
        caller: Caller,
        name: Annotated[str | None, Query(max_length=2_000, description="The file's name: its `external_id`.")] = None,
        identity: Annotated[
            str | None,
            Query(max_length=2_000, description="A later upload with the same one replaces this. Default: `name`."),
        ] = None,
        replace: Annotated[
            bool | None,
            Query(
                description="Whether it replaces the file of the same identity. By default it does if `identity` or "
                "`url` is given, or if the two read like versions of one file. Otherwise both are kept."
            ),
        ] = None,
        collection: _Collection = None,
        url: Annotated[Url | None, Query(description="A page to fetch, in place of a body.")] = None,
        since: _Since = None,
        citeproof_password: _Password = "",
    ) -> Received:
        """The body is the file. `GET /v1/readings/{upload_id}` tells what became of it."""
        if not (name := name or url):
            raise CiteproofError(Code.INVALID_INPUT, "name: give the file's `name`, or a `url`")
        password, tenant_id = storable(unquote(citeproof_password)) or None, caller.tenant_id
        # Checked before the body is read, so that a refusal is quick, and again when it is stored.
        async with resources.database.transaction() as connection:
            now = await connection.scalar(select(func.now()))
            await _require_allowed(connection, quota, caller, collection, int(request.headers.get("content-length", 0)))
        received = nullcontext(UploadBody()) if url else receiving(resources.database, tenant_id, request.stream())
        with telemetry.span("upload", {"citeproof.tenant.id": tenant_id}):
            async with turns.slot(tenant_id), received as body, resources.outbox.transaction() as transaction:
                await _require_allowed(transaction.connection, quota, caller, collection, body.size)
                row = uploads.row_for(
                    tenant_id,
                    name,
                    body,
                    user_id=caller.user_id,
                    identity=identity,
                    replaces=replace,
                    collection=collection,
                    url=url,
                    password=password,
                    begun_at=min(filter(None, (since, now))),
                )
                (upload_id,) = await uploads.store(transaction, [row])
                transaction.emit(tenant_id, UploadReceived(upload_id=upload_id))
        return Received(upload_id=upload_id)

    return router


def batch_routes(resources: Resources, quota: StorageQuota) -> APIRouter:
    router = APIRouter(prefix="/v1/uploads", tags=["documents"])

    @router.post("/batch", status_code=202)
    async def upload_batch(
        caller: Caller,
        batch: UploadBatch,
        collection: _Collection = None,
        since: _Since = None,
        citeproof_password: _Password = "",
    ) -> UploadIds:
        """Many small files, each as an upload of its own. All are accepted or none. See `POST /v1/readings/batch`."""
        if (size := sum(len(file.content) for file in batch.files)) > MAX_BATCH_BYTES:
            message = f"files: together they are over {MAX_BATCH_BYTES // 1_000_000} MB; send large ones singly"
            raise CiteproofError(Code.INPUT_TOO_LARGE, message)
        password, tenant_id = storable(unquote(citeproof_password)) or None, caller.tenant_id
        with telemetry.span("upload", {"citeproof.tenant.id": tenant_id}):
            async with resources.outbox.transaction() as transaction:
                now = await transaction.connection.scalar(select(func.now()))
                await _require_allowed(transaction.connection, quota, caller, collection, size)
                rows = [
                    uploads.row_for(
                        tenant_id,
                        file.name,
                        UploadBody(file.content),
                        user_id=caller.user_id,
                        identity=file.identity,
                        replaces=file.replace_earlier,
                        collection=collection,
                        password=password,
                        begun_at=min(filter(None, (since, now))),
                    )
                    for file in batch.files
                ]
                upload_ids = await uploads.store(transaction, rows)
                transaction.emit(tenant_id, UploadReceived.of(upload_ids))
        return UploadIds(upload_ids=tuple(upload_ids))

    return router


async def _require_allowed(
    connection: AsyncConnection, quota: StorageQuota, caller: Principal, collection: str | None, size: int
) -> None:
    if collection and collection in await access.hidden_names(connection, caller):
        raise access.limited_to_others(collection)
    await quota.require_room(connection, caller.tenant_id, await plans.limits_of(connection, caller.tenant_id), size)
