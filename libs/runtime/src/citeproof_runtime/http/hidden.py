"""Refuses a request whose URL names something that is hidden from the caller.

It goes by the names of a route's parameters and runs as part of authentication, so no route can leave it out. An id in
a body, and the rows of a list, are for the route to check with `citeproof_runtime.access`.
"""

from fastapi import Request
from sqlalchemy import exists, select

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import collection_name
from citeproof_runtime import access
from citeproof_runtime.principal import Principal
from citeproof_views.admission import proposals


async def refuse_hidden(request: Request, caller: Principal) -> None:
    path = request.path_params
    run_id = path.get("run_id") or request.query_params.get("run_id")
    if not (caller.hidden and (path or run_id)):
        return
    async with request.app.state.database.transaction() as connection:
        if run_id and await access.hides_run(connection, caller, run_id):
            raise CiteproofError(Code.NOT_FOUND, "there is no such run")
        if "name" in path and (name := collection_name(path["name"])) in await access.hidden_names(connection, caller):
            raise access.no_such_collection(name)
        if "document_id" in path and await access.hides_document(connection, caller, path["document_id"]):
            raise CiteproofError(Code.NOT_FOUND, "there is no such document")
        if "upload_id" in path and await access.hides_upload(connection, caller, [path["upload_id"]]):
            raise CiteproofError(Code.NOT_FOUND, "there is no such upload")
        if "proposal_id" in path:
            visible = proposals.c.proposal_id == path["proposal_id"], access.of_visible_run(caller, proposals.c.run_id)
            if not await connection.scalar(select(exists().where(*visible))):
                raise CiteproofError(Code.NOT_FOUND, "there is no such proposal")
