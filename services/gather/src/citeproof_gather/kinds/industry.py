"""`industry`: eight questions about a market, the quotes that answer them, and their figures."""

import asyncio

from pydantic import BaseModel

from citeproof_contracts.kinds.industry import IndustryInput
from citeproof_contracts.report import Unchecked
from citeproof_contracts.stages import Extracted, Gathered, Plan, Question
from citeproof_contracts.values import without_controls
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.extraction import CLAIMS_PER_QUESTION, MARKET_RETRIEVAL, extract_claims
from citeproof_gather.market.industry_quotes import IndustryQuotes
from citeproof_gather.research import research
from citeproof_market.industry.aspects import INDUSTRY_ASPECTS
from citeproof_market.industry.figures import is_company_report
from citeproof_market.industry.phrases import Market
from citeproof_market.industry.quoted_claims import market_claims
from citeproof_models.model_settings import Task
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.stages.job import Job

_MOST_SEARCHES, _LONGEST_SEARCH = 2, 200
_PLANNING = (
    f"You plan a market report. For each question, give its key and up to {_MOST_SEARCHES} short searches, in this "
    "industry's own terms and its region's language, that would find primary sources."
)


class Inquiry(BaseModel):
    key: str
    searches: list[str]


class Inquiries(BaseModel):
    questions: list[Inquiry]


async def plan(job: Job, dependencies: Dependencies) -> Plan:
    questions = [aspect.question_about(job.input.title) for aspect in INDUSTRY_ASPECTS]
    if not dependencies.gateway.hosted(job):
        return Plan(questions=tuple(questions))
    data = {question.ref: question.text for question in questions}
    try:
        planned = await dependencies.gateway.structured(job, Task.PLAN, Inquiries, instructions=_PLANNING, data=data)
    except SoftError as error:
        note = Unchecked(
            what="a plan for this market", reason=f"the standard one was used: {redacted(error)}", fault=False
        )
        return Plan(questions=tuple(questions), unchecked=(note,))
    searches = {inquiry.key.casefold(): inquiry.searches for inquiry in planned.questions}
    return Plan(questions=tuple(_with_searches(question, searches.get(question.ref, [])) for question in questions))


def _with_searches(question: Question, searches: list[str]) -> Question:
    tidy = (" ".join(without_controls(search).split())[:_LONGEST_SEARCH] for search in searches[:_MOST_SEARCHES])
    return question.replace(queries=tuple(dict.fromkeys(filter(None, (*tidy, *question.queries)))))


async def gather(job: Job, dependencies: Dependencies) -> Gathered:
    retrieval = IndustryQuotes(_market(job), job.input.title, MARKET_RETRIEVAL).retrieval
    return await research(job, dependencies, job.result(Plan).questions, retrieval)


def _market(job: Job) -> Market:
    request = job.input_as(IndustryInput)
    return Market(request.topic, request.region, job.run.created_at.year)


async def extract(job: Job, dependencies: Dependencies) -> Extracted:
    market, findings = _market(job), job.result(Gathered).findings
    quoted = await asyncio.to_thread(market_claims, findings, market, CLAIMS_PER_QUESTION[job.run.depth])
    # Code alone reads a company's revenue rows, which a model could take for the market's size.
    for_model = [each for each in findings if not (each.context.table and is_company_report(each.context.profile))]
    return await extract_claims(job, dependencies, for_model, quoted, market)
