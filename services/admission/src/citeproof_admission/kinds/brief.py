"""`brief`: one question and one written answer, whose sentences are judged. A follow-up is completed here."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_admission.work import Work
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.limits import STATEMENT_CHARACTERS
from citeproof_contracts.runs import Depth
from citeproof_judgement.answers.follow_ups import completed_question
from citeproof_runtime.tables import runs

_SOURCES = {"collection", "documents", "uploads", "urls"}


def work(request: BriefInput, depth: Depth) -> Work:
    return Work(questions=1, statements=4, writings=1)


async def complete(connection: AsyncConnection, tenant_id: str, request: BriefInput) -> BriefInput:
    """Return a follow-up as a request that stands alone. Unless it names sources, it reads the earlier run's."""
    if not request.follow:
        return request
    query = select(*runs.c["kind", "input", "collection_id"]).where(
        runs.c.id == request.follow, runs.c.tenant_id == tenant_id
    )
    if not (run := (await connection.execute(query)).first()):
        raise CiteproofError(Code.NOT_FOUND, "input.follow: there is no such run")
    if run.kind != BriefInput.kind:
        raise CiteproofError(Code.INVALID_INPUT, f"input.follow: that run is of the kind `{run.kind}`, not a brief")
    earlier, given = BriefInput.model_validate(run.input), request.model_dump(exclude_defaults=True)
    # A recheck repeats a request that was already completed.
    question = request.question if request.asked else completed_question(request.question, earlier.question)
    if len(question) > STATEMENT_CHARACTERS:
        raise CiteproofError(Code.INVALID_INPUT, "input.question: is too long together with the earlier question")
    if _SOURCES.isdisjoint(given):
        # An empty list of documents keeps the default collection out of a run that read none.
        documents = None if run.collection_id else ()
        inherited = {name: value for name, value in earlier if name not in given and name != "recheck_of"}
        request = request.replace(**inherited | {"documents": documents})
    return request.replace(question=question, asked=request.asked or request.question)
