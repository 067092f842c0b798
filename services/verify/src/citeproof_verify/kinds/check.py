"""Verifies a `check`, by judging each part of the claim against each relevant passage."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from citeproof_contracts.evidence import Finding
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Gathered, Ledger, Plan, Question
from citeproof_judgement import decision
from citeproof_runtime.stages.job import Job
from citeproof_verify.citations import miscitation_notes
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.ledger import build_ledger

_PASSAGES_BY_DEPTH = {Depth.QUICK: 3, Depth.STANDARD: 5, Depth.DEEP: 12}


async def verify(job: Job, dependencies: Dependencies) -> Ledger:
    plan, gathered = job.result(Plan), job.result(Gathered)
    findings: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in gathered.findings:
        findings[finding.question_ref].append(finding)
    entries = {
        part.ref: partial(_check_part, job, dependencies, part, findings[part.ref], gathered)
        for part in plan.open_questions
    }
    ledger = (await build_ledger(job, entries, gathered.sources)).with_reused(plan)
    return ledger.replace(unchecked=(*ledger.unchecked, *miscitation_notes(plan, gathered, ledger)))


async def _check_part(
    job: Job, dependencies: Dependencies, part: Question, findings: Sequence[Finding], gathered: Gathered
) -> Ledger:
    """Decide one part of the claim, and return a ledger with its verdict."""
    case = decision.Case(
        part.text,
        ref=part.ref,
        sources=gathered.sources,
        min_sources=job.input.origins_needed,
        today=job.run.created_at.date(),
        question_ref=part.ref,
        scope=part.scope,
        search_failed=part.ref in gathered.failed,
    )
    judge = partial(dependencies.judge.label_pairs, job)
    claim, unchecked = await decision.check(case, findings, judge, max_passages=_PASSAGES_BY_DEPTH[job.run.depth])
    return Ledger(claims=(claim,), unchecked=unchecked)
