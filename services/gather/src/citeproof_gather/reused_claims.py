"""Carries the claims of a checked draft over to its edited version, so that only what changed is judged again."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from sqlalchemy import select

from citeproof_contracts.claims import Claim, Operand
from citeproof_contracts.evidence import Quote
from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.report import Report
from citeproof_contracts.stages import Plan
from citeproof_judgement import RULES_VERSION
from citeproof_models.local.catalog import fingerprint
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Job
from citeproof_runtime.tables import runs
from citeproof_views.publish import reports

# Pages change unseen, so what a search found is not reused for longer than this.
_WEB_REUSE = timedelta(days=1)
_NOT_SETTINGS = {"draft", "file", "recheck_of", "collection"}


async def with_reused_claims(database: Database, job: Job, plan: Plan) -> Plan:
    """Return the plan with the earlier run's claim for each question whose text and scope are unchanged."""
    if not (earlier := await _report_on_same_sources(database, job)):
        return plan
    document_ids = {source.ref: source.document_id for source in earlier.sources}
    judged = {(claim.statement, claim.scope): claim for claim in earlier.claims if not claim.unjudged}
    reused = [
        _with_source_refs(claim, document_ids).replace(ref=question.ref, question_ref=question.ref)
        for question in plan.questions
        if (claim := judged.get((question.text, question.scope)))
    ]
    sources = tuple(source.replace(ref=source.document_id) for source in earlier.sources)
    return plan.replace(reused=tuple(reused), reused_sources=sources)


async def _report_on_same_sources(database: Database, job: Job) -> Report | None:
    """Return the report that this run is an edit of, unless anything but the draft differs between the two."""
    run, request = job.run, job.input_as(CheckInput)
    # A page that the request or the draft names is read as it is now.
    if not request.recheck_of or request.cited or request.urls:
        return None
    query = (
        select(reports.c.report)
        .join_from(reports, runs, runs.c.id == reports.c.run_id)
        .where(runs.c.id == request.recheck_of, runs.c.tenant_id == run.tenant_id, runs.c.kind == run.kind)
        .where(runs.c.collection_id == run.collection_id, runs.c.collection_version == run.collection_version)
    )
    if request.web:
        query = query.where(runs.c.created_at > run.created_at - _WEB_REUSE)
    if not (row := await database.row(query)):
        return None
    report = Report.model_validate_json(row.report)
    before = CheckInput.model_validate(report.input)
    same_settings = before.model_dump(exclude=_NOT_SETTINGS) == request.model_dump(exclude=_NOT_SETTINGS)
    setup = run.setup.replace(local_models=fingerprint())
    same_judging = (report.rules_version, report.setup, report.depth) == (RULES_VERSION, setup, run.depth)
    whole = all(claim.has_context for claim in report.claims)
    return report if same_settings and same_judging and whole and before.draft != request.draft else None


def _with_source_refs(claim: Claim, refs: Mapping[str, str]) -> Claim:
    def renamed(items: Iterable[Quote | Operand]) -> tuple[Quote | Operand, ...]:
        return tuple(item.replace(source_ref=refs.get(item.source_ref, item.source_ref)) for item in items)

    return claim.replace(
        evidence=renamed(claim.evidence),
        voided=renamed(claim.voided),
        nearest=renamed(claim.nearest),
        derivations=tuple(each.replace(operands=renamed(each.operands)) for each in claim.derivations),
    )
