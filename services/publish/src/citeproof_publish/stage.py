"""The last stage: build the report and recheck it in code. The runner commits it unless the run was cancelled."""

import asyncio

from pydantic_core import from_json

from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.report import Report, Unchecked
from citeproof_contracts.runs import Stage, Status, Versions
from citeproof_contracts.stages import Gathered, SynthesisResult
from citeproof_judgement import RULES_VERSION
from citeproof_judgement.guard import number_sources, report_faults
from citeproof_market.changes import with_changes
from citeproof_publish.evidence_boxes import with_boxes
from citeproof_publish.previous import previous_report
from citeproof_publish.removed_documents import removed_among, without_context
from citeproof_publish.verdict_changes import with_verdict_changes
from citeproof_runtime.database import Database
from citeproof_runtime.failures import TerminalError
from citeproof_runtime.stages.job import Job
from citeproof_runtime.stages.restart import OutdatedResultError

VERSIONS = Versions(rules=int(RULES_VERSION))


async def publish(database: Database, job: Job) -> Report:
    report = await asyncio.to_thread(build_report, job, await previous_report(database, job))
    # Claims that were taken from an earlier report may quote a document that has been removed since.
    return await with_boxes(database, without_context(report, await removed_among(database, report)))


def build_report(job: Job, previous: Report | None = None) -> Report:
    """Build the report from the earlier stages' results. Raise `TerminalError` if it fails the recheck.

    A failure may only mean that an earlier stage had older rules. `OutdatedResultError` then has that stage done again.
    """
    run, gathered = job.run, job.result_if_any(Gathered) or Gathered()
    unchecked = (*_unread_parts(job.input), *_unchecked(job))
    judged_by = job.versions_of(Stage.VERIFY) or VERSIONS
    report = Report(
        **{**dict(number_sources(job.result(SynthesisResult))), "unchecked": unchecked},
        run_id=run.id,
        kind=run.kind,
        status=Status.PARTIAL if any(note.fault for note in unchecked) else Status.PUBLISHED,
        title=job.input.title,
        depth=run.depth,
        input=run.input,
        created_at=run.created_at,
        cost_usd=job.cost_usd,
        setup=run.setup.replace(local_models=judged_by.local_models),
        rules_version=str(judged_by.rules),
        retrieval=gathered.retrieval,
        retrieved=gathered.retrieved,
    )
    if previous:
        report = (with_verdict_changes if report.verdict and job.input.recheck_of else with_changes)(previous, report)
    if faults := report_faults(report):
        for stage in run.stages:
            if (job.versions_of(stage) or VERSIONS).rules < VERSIONS.rules:
                raise OutdatedResultError(stage)
        raise TerminalError("report_withheld", f"the report did not pass its last check: {'; '.join(faults)}")
    return report


def _unread_parts(request: Input) -> list[Unchecked]:
    """Return a note for each part of a draft's file that could not be read, and so was not checked."""
    file = request.file if isinstance(request, CheckInput) else None
    return [Unchecked(what=file.name, reason=part, fault=False) for part in file.left_out] if file else []


def _unchecked(job: Job) -> tuple[Unchecked, ...]:
    """Collect the notes of all stages on what they could not check, without duplicates."""
    stored = (from_json(job.results[stage]) for stage in job.run.stages if stage in job.results)
    return tuple(dict.fromkeys(Unchecked(**note) for result in stored for note in result.get("unchecked", ())))
