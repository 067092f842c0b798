import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_admission import bootstrap
from citeproof_admission.cron import slot_after
from citeproof_admission.schedules import Scheduler
from citeproof_runtime.resources import Resources
from tests.support.hosting import calling_as, hosting
from tests.support.upstream import GROUND

BERLIN = ZoneInfo("Europe/Berlin")


class Replicas:
    """Admission three times over, each with its own connections, on one clock. They tick only when told to."""

    def __init__(self, backend):
        self.backend, self.now, self.ticks = backend, datetime(2026, 3, 28, tzinfo=UTC), []
        self.http: httpx.AsyncClient

    def build(self, resources):
        service = bootstrap.build(resources)
        self.ticks += [
            chore.do for chore in service.periodic_tasks if isinstance(getattr(chore.do, "__self__", None), Scheduler)
        ]
        return replace(service, periodic_tasks=())

    @asynccontextmanager
    async def running(self):
        first, second, third = (
            hosting(Resources.of(self.backend.settings(), lambda: self.now), self.build) for _ in range(3)
        )
        async with first as self.http, second, third:
            yield self

    async def add(self, cron, timezone="Europe/Berlin", run=GROUND):
        return await self.http.post("/v1/schedules", json={"cron": cron, "timezone": timezone, "run": run})

    async def pass_time(self, hours, step=30, ending="published"):
        for _ in range(int(hours * 60 / step)):
            self.now += timedelta(minutes=step)
            await asyncio.gather(*(tick() for tick in self.ticks))
            if ending:
                self.backend.sql("UPDATE runs SET status = %s, finished_at = now() WHERE finished_at IS NULL", ending)

    def started(self, schedule):
        rows = self.backend.sql(
            "SELECT created_at FROM runs WHERE schedule_id = %s ORDER BY 1", schedule.json()["schedule_id"]
        )
        return [f"{at.astimezone(BERLIN):%d %H:%M %Z}" for (at,) in rows]


@pytest.fixture
async def replicas(backend):
    async with Replicas(backend).running() as running:
        yield running


@pytest.mark.parametrize(
    ("midnight", "daily", "hourly"),
    [
        ("2026-03-28T23:00Z", ["29 03:00 CEST"], ["29 01:00 CET", "29 03:00 CEST", "29 04:00 CEST", "29 05:00 CEST"]),
        ("2026-10-24T22:00Z", ["25 02:30 CEST"], ["25 01:00 CEST", "25 02:00 CEST", "25 02:00 CET", "25 03:00 CET"]),
    ],
)
async def test_three_replicas_start_one_run_a_slot_across_a_change_of_the_clocks(replicas, midnight, daily, hourly):
    replicas.now = datetime.fromisoformat(midnight)
    each_day, each_hour = await replicas.add("30 2 * * *"), await replicas.add("0 * * * *")
    await replicas.pass_time(4, step=15)
    assert (replicas.started(each_day), replicas.started(each_hour)) == (daily, hourly)


async def test_missed_slots_give_one_run_which_the_next_waits_for(replicas):
    schedule = await replicas.add("0 * * * *")
    await replicas.pass_time(10, step=600, ending=None)
    await replicas.pass_time(2, ending=None)
    assert replicas.started(schedule) == ["28 11:00 CET"]


async def test_failed_runs_and_refusals_back_off_until_a_run_succeeds(replicas, backend):
    schedule = await replicas.add("* * * * *")
    path = f"/v1/schedules/{schedule.json()['schedule_id']}"
    await replicas.pass_time(1 / 4, step=1, ending="failed")
    assert [at[6:8] for at in replicas.started(schedule)] == ["01", "03", "06", "11"]
    backend.limit("acme", monthly_runs=0)
    await replicas.pass_time(1, step=60)
    state = (await replicas.http.get(path)).json()
    assert (state["failures"], state["error"]["code"]) == (5, "monthly_quota_exhausted")
    assert datetime.fromisoformat(state["next_at"]) == replicas.now + timedelta(minutes=16)
    backend.limit("acme", monthly_runs=100)
    await replicas.pass_time(1)
    state = (await replicas.http.get(path)).json()
    assert (state["failures"], state["error"]) == (0, None)


async def test_a_schedule_is_checked_paused_resumed_and_removed_by_its_own_tenant(replicas):
    for fault, refused in {
        "cron": replicas.add("61 * * * *"),
        "five fields": replicas.add("* * * * * *"),
        "timezone": replicas.add("0 8 * * *", "../Mars"),
        "input.claim": replicas.add("0 8 * * *", run={"kind": "check", "input": {"claim": ""}}),
        "no documents": replicas.add("0 8 * * *", run={"kind": "check", "input": {"claim": "Tea sold well."}}),
    }.items():
        assert fault in (await refused).json()["detail"]
    schedule, http = await replicas.add("0 * * * *", "europe/berlin"), replicas.http
    path = f"/v1/schedules/{schedule.json()['schedule_id']}"
    assert (await http.delete(path, headers=calling_as("globex"))).status_code == 404
    await http.patch(path, json={"paused": True})
    await replicas.pass_time(2, step=60)
    await http.patch(path, json={"paused": False})
    await replicas.pass_time(1)
    await http.delete(path)
    await replicas.pass_time(1)
    assert replicas.started(schedule) == ["28 04:00 CET"]


@given(st.integers(0, 300), st.sampled_from(["30 2 * * *", "*/20 * * * *", "15 1-3 * * *"]))
def test_the_next_slot_is_always_ahead_even_in_the_repeated_hour(minutes, cron):
    moment = datetime(2026, 10, 24, 22, tzinfo=UTC) + timedelta(minutes=minutes)
    assert moment < slot_after(cron, "Europe/Berlin", moment) <= moment + timedelta(hours=25)
