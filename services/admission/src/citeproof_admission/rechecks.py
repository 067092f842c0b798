"""Turn an earlier run into the request that asks the same again, on today's sources."""

from typing import Any

from sqlalchemy import select

from citeproof_contracts.drafts import RecheckRequest, apply_edits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import RunRequest
from citeproof_runtime.database import Database
from citeproof_runtime.tables import runs
from citeproof_views.gather import collections


async def request_to_repeat(database: Database, tenant_id: str, run_id: str, changes: RecheckRequest) -> RunRequest:
    query = (
        select(*runs.c["kind", "depth", "input", "collection_id"], collections.c.name)
        .outerjoin_from(runs, collections, collections.c.id == runs.c.collection_id)
        .where(runs.c.id == run_id, runs.c.tenant_id == tenant_id)
    )
    if not (run := await database.row(query)):
        raise CiteproofError(Code.NOT_FOUND, "there is no such run")
    without = list(dict.fromkeys((*run.input.get("without", ()), *changes.without)))
    fields = {**run.input, **_edited_fields(run.input, changes), "without": without, "recheck_of": run_id}
    if run.name:
        # The collection may have been renamed.
        fields["collection"] = run.name
    elif run.collection_id is None and fields.get("uploads"):
        # An empty list of documents keeps the default collection out of a run that read only its own.
        fields["documents"] = []
    return RunRequest(kind=run.kind, depth=run.depth, input=fields)


def _edited_fields(fields: dict[str, Any], changes: RecheckRequest) -> dict[str, Any]:
    if not changes.edits and changes.draft is None:
        return {}
    if "claim" in fields and changes.edits:
        return {"claim": apply_edits(fields["claim"], changes.edits)}
    if "draft" not in fields:
        raise CiteproofError(Code.INVALID_INPUT, f"{'edits' if changes.edits else 'draft'}: that run checked no draft")
    # A reviewed Word file tracks every change since the file was read, so the first text is kept.
    file = fields.get("file") and {"text": fields["draft"], **fields["file"]}
    return {"draft": changes.draft or apply_edits(fields["draft"], changes.edits), "file": file}
