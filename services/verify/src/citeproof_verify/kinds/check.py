"""`check`: each part of the claim against each passage that bears on it."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from citeproof_contracts.evidence import Finding, Stance
from citeproof_contracts.runs import Depth
from citeproof_contracts.stages import Gathered, Ledger, Plan, Question
from citeproof_judgement.judging.stances import passages_on
from citeproof_judgement.verdicts import settle
from citeproof_runtime.stages.job import Job
from citeproof_verify.citations import miscited
from citeproof_verify.ledger import entered, labelled, not_judged
from citeproof_verify.tools import Tools

_PASSAGES = {Depth.QUICK: 3, Depth.STANDARD: 6, Depth.DEEP: 12}


async def verify(job: Job, tools: Tools) -> Ledger:
    plan, gathered = job.result(Plan), job.result(Gathered)
    findings: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in gathered.findings:
        findings[finding.question_ref].append(finding)
    entries = {part.ref: partial(_checked, job, tools, part, findings[part.ref], gathered) for part in plan.questions}
    ledger = await entered(job, entries, gathered.sources)
    return ledger.replace(unchecked=(*ledger.unchecked, *miscited(plan, gathered, ledger)))


async def _checked(job: Job, tools: Tools, part: Question, findings: Sequence[Finding], gathered: Gathered) -> Ledger:
    passages = await asyncio.to_thread(passages_on, part.text, findings, _PASSAGES[job.run.depth])
    rulings = await tools.judge.rulings(job, passages)
    unchecked = not_judged(part.text, rulings)

    def settled() -> Ledger:
        evidence = [
            item
            for passage, (label, readings, _) in zip(passages, rulings, strict=True)
            if label and label.stance is not Stance.NEUTRAL
            for item in labelled(passage.telling(label.stance, readings), label)
        ]
        claim = settle(
            part.text,
            evidence,
            gathered.sources,
            ref=part.ref,
            min_sources=job.input.origins_needed,
            today=job.run.created_at.date(),
            unjudged=bool(unchecked) or part.ref in gathered.failed,
            question_ref=part.ref,
        )
        return Ledger(claims=(claim,), unchecked=unchecked)

    return await asyncio.to_thread(settled)
