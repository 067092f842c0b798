"""The route that receives an uploaded file."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import APIRouter, Header, Query, Request

from citeproof_admission import uploads
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.events import UploadReceived
from citeproof_contracts.kinds.scope import CollectionName, Url
from citeproof_contracts.values import Value, storable
from citeproof_runtime import access, telemetry
from citeproof_runtime.http.auth import Caller
from citeproof_runtime.messaging.outbox import Outbox

_FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Received(Value):
    upload_id: str


def routes(outbox: Outbox) -> APIRouter:
    router = APIRouter(prefix="/v1/uploads", tags=["documents"])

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
        collection: Annotated[
            CollectionName | None, Query(description="With none, it is for runs that name it.")
        ] = None,
        url: Annotated[Url | None, Query(description="A page to fetch, in place of a body.")] = None,
        citeproof_password: Annotated[str, Header(max_length=1_000, description="Percent-encoded.")] = "",
    ) -> Received:
        """The body is the file. `GET /v1/readings/{upload_id}` tells what became of it."""
        if not (name := name or url):
            raise CiteproofError(Code.INVALID_INPUT, "name: give the file's `name`, or a `url`")
        content = None if url else await request.body()
        password = storable(unquote(citeproof_password)) or None
        with telemetry.span("upload", {"citeproof.tenant.id": caller.tenant_id}):
            async with outbox.transaction() as transaction:
                if collection and collection in await access.hidden_names(transaction.connection, caller):
                    raise access.limited_to_others(collection)
                upload_id = await uploads.store(
                    transaction,
                    caller.tenant_id,
                    name,
                    content,
                    user_id=caller.user_id,
                    identity=identity,
                    replaces=replace,
                    collection=collection,
                    url=url,
                    password=password,
                )
                transaction.emit(caller.tenant_id, UploadReceived(upload_id=upload_id))
        return Received(upload_id=upload_id)

    return router
