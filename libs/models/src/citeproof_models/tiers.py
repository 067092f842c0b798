"""The hosted tiers of judging: a cheap model for what the local one leaves open, and a strong one for close calls.

Each call reads one passage, so that no page can sway the label of another. The rules still review every label.
"""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator
from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from citeproof_contracts.evidence import Label, Stance
from citeproof_models.calls import LimitError, digest
from citeproof_models.gateway import Gateway
from citeproof_models.model_settings import Task
from citeproof_models.tables import labels
from citeproof_runtime.database import Database
from citeproof_runtime.failures import SoftError
from citeproof_runtime.stages.job import Job

CONFIDENT_SCORE = 0.9
# Enough for the guard, but not to overrule a doubt about wording.
_CLOSE_CALL_SCORE = 0.6
_MAX_TOKENS = 60
_OPPOSITE_STANCES = {Stance.SUPPORTS, Stance.CONTRADICTS}
_INSTRUCTIONS = (
    "Judge the statement by the passage alone. SUPPORTS: it states all that the statement asserts, for the same "
    "subject and period, with the same hedges. CONTRADICTS: both cannot be true; another fact about the same "
    "subject is NEUTRAL, like all else. close: a careful reader could decide otherwise."
)


class Reading(BaseModel):
    stance: Annotated[Stance, BeforeValidator(Stance)]
    close: bool


def is_final_local_label(local: Label) -> bool:
    """Return whether a local label needs no hosted review, which only a confident NEUTRAL does.

    The local judge is good at seeing that a passage is irrelevant. When it takes a side, it is often confidently wrong.
    """
    return local.stance is Stance.NEUTRAL and local.score >= CONFIDENT_SCORE


class TieredJudge:
    def __init__(self, database: Database, gateway: Gateway) -> None:
        self._database, self._gateway = database, gateway

    async def label(self, job: Job, statement: str, premise: str, local: Label | None) -> Label:
        """Return the label of the cheapest confident judge. Raise SoftError if the deciding judge gives none."""
        if local and is_final_local_label(local):
            return local
        models = job.run.setup.models
        if models[Task.LABEL] != models[Task.REVIEW]:
            try:
                cheap = await self.reading(job, Task.LABEL, statement, premise)
                if cheap.score >= CONFIDENT_SCORE and not (local and {local.stance, cheap.stance} == _OPPOSITE_STANCES):
                    return cheap
            except LimitError:
                raise
            except SoftError:
                pass
        return await self.reading(job, Task.REVIEW, statement, premise)

    async def reading(self, job: Job, task: Task, statement: str, premise: str) -> Label:
        """Return one hosted model's label, from the tenant's cache if possible."""
        setup, tenant_id = job.run.setup, job.run.tenant_id
        key = digest(setup.server, setup.models[task], _INSTRUCTIONS, statement, premise)
        cached = select(labels.c.reading).where(labels.c.tenant_id == tenant_id, labels.c.key == key)
        if row := await self._database.row(cached):
            return Label.model_validate_json(row.reading)
        data = {"passage": premise, "statement": statement}
        read = await self._gateway.structured(
            job, task, Reading, instructions=_INSTRUCTIONS, data=data, max_tokens=_MAX_TOKENS
        )
        label = Label(stance=read.stance, judge=setup.models[task], score=_CLOSE_CALL_SCORE if read.close else 1)
        entry = insert(labels).values(tenant_id=tenant_id, key=key, reading=label.model_dump_json())
        await self._database.rows(entry.on_conflict_do_nothing())
        return label
