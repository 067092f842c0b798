"""A draft that is being checked, with the verdicts that its run has reached."""

from itertools import groupby

from sqlalchemy import JSON, cast, select

from citeproof_contracts.claims import Verdict
from citeproof_contracts.report import Author, Report, Section, Sentence
from citeproof_contracts.runs import RunState, Stage
from citeproof_contracts.stages import Plan
from citeproof_judgement.verdicts import compound_verdict
from citeproof_publish.presentation.view import ReportView
from citeproof_runtime.database import Database
from citeproof_runtime.tables import runs, steps


async def verdicts_so_far(database: Database, run: RunState) -> ReportView | None:
    """Return a view of the draft in which a sentence has a verdict once all its parts do. None for other runs."""
    found = await database.row(select(runs.c.input["draft"].astext.label("draft")).where(runs.c.id == run.run_id))
    if not (found and found.draft):
        return None
    own = steps.c.run_id == run.run_id
    planned = await database.row(
        select(steps.c.result).where(own, steps.c.stage == Stage.PLAN, steps.c.question_ref.is_(None))
    )
    plan = Plan.model_validate_json(planned.result) if planned and planned.result else Plan(questions=())
    verdict = cast(steps.c.result, JSON)["claims"][0]["verdict"].as_string()
    judged = select(steps.c.question_ref, verdict.label("verdict")).where(
        own, steps.c.stage == Stage.VERIFY, verdict.is_not(None)
    )
    verdicts = {claim.ref: claim.verdict for claim in plan.reused}
    verdicts |= {row.question_ref: Verdict(row.verdict) for row in await database.rows(judged)}

    sentences = []
    for (start, end), parts in groupby(plan.questions, key=lambda part: (part.start, part.end)):
        refs = [part.ref for part in parts]
        reached = compound_verdict([verdicts[ref] for ref in refs]) if verdicts.keys() >= set(refs) else None
        text = found.draft[start:end]
        sentences.append(Sentence(text=text, author=Author.REQUESTER, verdict=reached, start=start, end=end))
    section = Section(key="draft", sentences=tuple(sentences))
    return ReportView(
        Report(run_id=run.run_id, kind=run.kind, status=run.status, input={"draft": found.draft}, sections=(section,))
    )
