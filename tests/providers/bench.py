"""A test harness: the model gateway and web access on a real database, with runs inserted directly."""

from decimal import Decimal
from functools import cached_property

from pydantic import BaseModel
from sqlalchemy import insert, select, update

from citeproof_contracts.runs import Stage
from citeproof_gather.web import Web
from citeproof_models.gateway import Gateway
from citeproof_models.model_settings import ModelSettings, Task
from citeproof_models.tables import calls
from citeproof_runtime.ids import new_id
from citeproof_runtime.stages.job import Job, Run
from citeproof_runtime.tables import runs, tenants


class City(BaseModel):
    city: str
    country: str


class Bench:
    def __init__(self, resources, monkeypatch):
        self.resources, self.database, self._monkeypatch = resources, resources.database, monkeypatch

    def set(self, variables):
        for name, value in variables.items():
            self._monkeypatch.setenv(name, str(value))

    @cached_property
    def gateway(self):
        return Gateway(self.resources)

    @cached_property
    def web(self):
        return Web(self.resources, self.gateway)

    async def new_tenant(self, monthly_usd=25):
        self.tenant = new_id()
        limits = {"monthly_usd": str(monthly_usd)}
        await self.database.rows(insert(tenants).values(id=self.tenant, plan="local", limits=limits))

    async def job(self, estimate="5", stage=Stage.GATHER, depth="standard", **fields):
        run = Run(
            id=new_id(),
            tenant_id=self.tenant,
            kind="check",
            depth=depth,
            input={"claim": "A claim.", **fields},
            setup=ModelSettings().setup,
            stages=tuple(Stage),
            estimate_usd=Decimal(estimate),
            created_at=self.resources.clock(),
        )
        await self.database.rows(insert(runs).values(**run.model_dump(exclude={"private"}), title="", stage=stage))
        return Job(run, stage, save=None)

    async def taken_over(self, job, stage=None):
        """Simulate another worker claiming the run, and return that worker's job."""
        heir = Job(job.run, stage or job.stage, save=None, lease=job.lease + 1)
        await self.change(job, lease=heir.lease, stage=heir.stage)
        return heir

    async def change(self, job, **values):
        await self.database.rows(update(runs).where(runs.c.id == job.run.id).values(values))

    async def cost(self, job):
        return (await self.database.row(select(runs.c.cost_usd).where(runs.c.id == job.run.id))).cost_usd

    async def calls(self, job):
        return await self.database.rows(select(calls).where(calls.c.run_id == job.run.id).order_by(calls.c.created_at))

    async def ask(self, job, text="The capital of France", task=Task.EXTRACT):
        return await self.gateway.structured(job, task, City, instructions="Name the city.", data={"text": text})

    async def close(self):
        for name in ("web", "gateway"):
            if name in vars(self):
                await getattr(self, name).close()
        await self.database.close()
