"""Extracts claims from findings. Rules use quotes verbatim, and a hosted model may add claims in its own words."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from citeproof_contracts.claims import Confidence, Figure
from citeproof_contracts.evidence import Finding
from citeproof_contracts.report import Unchecked
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Extracted, Plan, ProposedClaim, Question
from citeproof_contracts.values import without_controls
from citeproof_gather.dependencies import Dependencies
from citeproof_gather.findings import RetrievalOptions
from citeproof_judgement.answers.context import text_with_context
from citeproof_market.industry.figures import figures_in, locate_figure
from citeproof_market.industry.phrases import Market
from citeproof_models.model_settings import Task
from citeproof_runtime.failures import SoftError, redacted
from citeproof_runtime.stages.concurrency import gather_limited
from citeproof_runtime.stages.job import Job

CLAIMS_PER_QUESTION = {Depth.QUICK: 2, Depth.STANDARD: 4, Depth.DEEP: 8}
# Many findings, since a reranker is unreliable on such broad questions. Rules then pick among them.
MARKET_RETRIEVAL = RetrievalOptions(sections=6, findings=30)
_FINDINGS_PER_CLAIM = 4
_CONCURRENCY = 4
_MAX_STATEMENT_LENGTH = 500
_INSTRUCTIONS = """From the findings, state up to {most} facts that answer the question, the most useful first.
Each is one English sentence that stands alone, names its subject and year, and has at most one figure.
Say nothing that its findings do not: keep their figures, hedges, forecasts and speakers. Do no arithmetic.
Name every finding that says it. Where findings differ, give each side as a fact of its own.
For a figure, give its metric and subject in the sentence's own words, and the figure as the sentence writes it.
If no finding answers the question, give no facts."""


class Measure(BaseModel):
    metric: str
    subject: str
    figure: str


class Fact(BaseModel):
    statement: str
    findings: list[str]
    measure: Measure | None
    confidence: Confidence


class Facts(BaseModel):
    facts: list[Fact]


async def extract_claims(
    job: Job,
    dependencies: Dependencies,
    findings: Sequence[Finding],
    quoted: Sequence[ProposedClaim],
    market: Market | None = None,
) -> Extracted:
    """Return a hosted model's claims from `findings`, checkpointed per question, with the `quoted` claims."""
    batches = [(each, [one for one in findings if one.question_ref == each.ref]) for each in job.result(Plan).questions]
    works = (
        partial(
            job.checkpointed,
            f"extract.{question.ref}",
            Extracted,
            partial(_model_claims, job, dependencies, question, batch, market),
        )
        for question, batch in batches
        if batch and dependencies.gateway.hosted(job)
    )
    parts = await gather_limited(works, _CONCURRENCY)
    return Extracted(
        claims=tuple(claim for part in parts for claim in part.claims),
        quoted=tuple(quoted),
        unchecked=tuple(note for part in parts for note in part.unchecked),
    )


async def _model_claims(
    job: Job, dependencies: Dependencies, question: Question, batch: Sequence[Finding], market: Market | None
) -> Extracted:
    most = CLAIMS_PER_QUESTION[job.run.depth]
    batch = batch[: most * _FINDINGS_PER_CLAIM]
    refs = {finding.ref for finding in batch}
    data, ranked = {"question": question.text}, {finding.ref: text_with_context(finding) for finding in batch}
    try:
        reply = await dependencies.gateway.structured(
            job,
            Task.EXTRACT,
            Facts,
            instructions=_INSTRUCTIONS.format(most=most),
            data=data,
            ranked=ranked,
            max_tokens=200 * most,
        )
    except SoftError as error:
        return Extracted(unchecked=(Unchecked(what=question.text, reason=redacted(error)),))
    claims = (
        ProposedClaim(
            statement=statement,
            question_ref=question.ref,
            finding_refs=tuple(dict.fromkeys(fact.findings)),
            figure=_figure(statement, fact.measure, market),
            ceiling=fact.confidence,
        )
        for fact in reply.facts[:most]
        if refs.issuperset(fact.findings)
        if 0 < len(statement := " ".join(without_controls(fact.statement).split())) <= _MAX_STATEMENT_LENGTH
    )
    return Extracted(claims=tuple(claims))


def _figure(statement: str, measure: Measure | None, market: Market | None) -> Figure | None:
    """Return a statement's figure. Parsing by rule is preferred, so it can be compared with quoted figures."""
    own = next((figure for figure, _ in figures_in(statement, market, market.topic)), None) if market else None
    return own or (locate_figure(statement, measure.metric, measure.subject, measure.figure) if measure else None)
