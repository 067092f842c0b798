"""`brief`: one question and the quotes that answer it."""

from pydantic import BaseModel, Field

from citeproof_contracts.documents import Document
from citeproof_contracts.kinds.brief import BriefInput
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Gathered, Plan, Question
from citeproof_gather.answers import ANSWER_RETRIEVAL
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.research import research
from citeproof_gather.short_answers import propose_answer
from citeproof_judgement.answers.questions import core_question, expand_jargon
from citeproof_judgement.sources import source_of
from citeproof_models.model_settings import Task
from citeproof_runtime.failures import SoftError
from citeproof_runtime.stages.job import Job
from citeproof_text import sentences_of

_FURTHER_SEARCHES = {Depth.QUICK: 0, Depth.STANDARD: 3, Depth.DEEP: 5}
_LONGEST_QUERY = 200
_PLANNING = "Give up to {most} short web searches that would find independent, primary sources for the question."


class Searches(BaseModel):
    queries: list[str] = Field(json_schema_extra={"maxItems": 8})


async def plan(job: Job, dependencies: Dependencies) -> Plan:
    request = job.input_as(BriefInput)
    most = _FURTHER_SEARCHES[job.run.depth] if request.web else 0
    proposed = await _searches(job, dependencies, request.question, most) if most else []
    queries = dict.fromkeys(" ".join(query.split())[:_LONGEST_QUERY] for query in proposed)
    further = tuple(query for query in queries if query and query != request.question)[:most]
    return Plan(questions=(Question(ref="q1", text=request.question, queries=further),))


async def _searches(job: Job, dependencies: Dependencies, question: str, most: int) -> list[str]:
    core = core_question(question)
    by_rule = [expand_jargon(core), *sentences_of(core)]
    if not dependencies.gateway.hosted(job):
        return by_rule
    try:
        planned = await dependencies.gateway.structured(
            job, Task.PLAN, Searches, instructions=_PLANNING.format(most=most), data={"question": question}
        )
    except SoftError:
        return by_rule
    return planned.queries


async def gather(job: Job, dependencies: Dependencies) -> Gathered:
    (question,) = job.result(Plan).questions
    gathered = await research(job, dependencies, [question], ANSWER_RETRIEVAL)
    documents = await _documents_read(job, dependencies, gathered)
    answer, findings = await propose_answer(question, gathered.findings, documents, job.run.depth)
    sources = {source.ref: source for source in gathered.sources}
    added = (source_of(documents[ref]) for ref in dict.fromkeys(f.source_ref for f in findings) if ref not in sources)
    return gathered.replace(answer=answer, findings=findings, sources=(*gathered.sources, *added))


async def _documents_read(job: Job, dependencies: Dependencies, gathered: Gathered) -> dict[str, Document]:
    """Return the documents that the search found, best first, with one copy of each page."""
    ids = dict.fromkeys([*(each.document_id for each in gathered.retrieved), *(s.ref for s in gathered.sources)])
    stored = await dependencies.library.store.load(job.run.tenant_id, ids)
    urls = {source.url for source in gathered.sources if source.url}
    documents = (stored[key].document for key in ids if key in stored)
    quoted = {source.ref for source in gathered.sources}
    return {each.id: each for each in documents if each.id in quoted or source_of(each).url not in urls}
