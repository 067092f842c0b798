"""Services whose rules or releases differ."""

import asyncio
import json
from datetime import timedelta

import pytest

from citeproof_admission import bootstrap as admission
from citeproof_admission import sweeps
from citeproof_contracts.events import StageQueued
from citeproof_contracts.runs import Stage, Versions
from citeproof_contracts.stages import Question
from citeproof_runtime.messaging.outbox import messages_for
from citeproof_runtime.messaging.streams import WORK
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.restart import OutdatedResultError
from tests.runtime.test_stage_runner import Stages, ended, start
from tests.support.hosting import hosting
from tests.support.stub_stages import empty, stub_services
from tests.support.waiting import eventually

OLD, NEW = Versions(rules=1), Versions(rules=2, local_models={"judge": "name@revision"})


def replicas(backend, stage_function, versions, *services):
    return hosting(Resources.of(backend.settings()), *stub_services(stage_function, *services, versions=versions))


async def redelivered(resources, service):
    """Wait until a service has handed back a message and received it again."""
    jetstream = resources.broker.connection.jetstream()
    while not (await jetstream.consumer_info(WORK, f"{service}-stage-queued")).num_redelivered:
        await asyncio.sleep(0.05)


async def test_a_stage_with_older_rules_hands_the_run_back_until_it_is_upgraded(resources, backend):
    old = Stages()
    async with (
        hosting(resources, admission.build) as http,
        replicas(backend, old, OLD, "gather", "synthesize", "publish"),
        replicas(backend, empty, NEW, "verify"),
    ):
        run_id = await start(http)
        await redelivered(resources, "synthesize")
        backend.sql("UPDATE runs SET heartbeat_at = now() - %s", timedelta(hours=1))
        await sweeps.fail_stuck(resources)
        assert backend.sql("SELECT stage, status, attempts FROM runs") == [("synthesize", "queued", 0)]
        async with replicas(backend, empty, NEW, "synthesize", "publish"):
            assert (await ended(http, run_id))["status"] == "published"
    assert old.calls == {"gather": 1}
    recorded = backend.sql("SELECT versions FROM steps ORDER BY step")
    assert [Versions.model_validate_json(versions) for (versions,) in recorded] == [OLD, NEW, NEW, NEW]


@pytest.mark.parametrize("change", ["kind = 'novel'", "stages = stages || '{novel}'"])
async def test_a_run_from_a_later_admission_waits(resources, backend, change):
    stages = Stages()
    async with hosting(resources, admission.build) as http:
        await start(http)
        backend.sql(f"UPDATE runs SET {change}")
        async with replicas(backend, stages, OLD, "gather"):
            await redelivered(resources, "gather")
    assert (stages.calls, backend.sql("SELECT status, attempts FROM runs")) == ({}, [("queued", 0)])


async def test_a_later_version_of_an_event_is_handed_back(resources, backend):
    (message,) = messages_for("acme", StageQueued(run_id="r", stage="verify"))
    later = {**json.loads(message.body), "type": "citeproof.stage.queued.v2", "data": {"run": "r"}}
    async with hosting(resources, *stub_services(empty, "verify")):
        await resources.broker.connection.publish(message.subject, json.dumps(later).encode())
        await asyncio.wait_for(redelivered(resources, "verify"), 30)
    assert backend.value("SELECT count(*) FROM dead_letters") == 0


async def test_results_that_newer_rules_refuse_are_made_again_without_their_checkpoints(resources, backend):
    judged = []

    async def stage(job):
        async def judge():
            judged.append(job.lease)
            return Question(ref="a", text="a")

        if job.stage is Stage.VERIFY:
            await job.checkpointed("a", Question, judge)
        if job.stage is Stage.PUBLISH and job.versions_of(Stage.VERIFY) == OLD:
            raise OutdatedResultError(Stage.VERIFY)
        return await empty(job)

    async with (
        hosting(resources, admission.build) as http,
        replicas(backend, stage, OLD, "gather", "verify", "synthesize"),
        replicas(backend, stage, NEW, "publish"),
    ):
        run_id = await start(http)
        await eventually(lambda: backend.sql("SELECT stage, rules_version FROM runs") == [("verify", 2)])
        async with replicas(backend, stage, NEW, "verify", "synthesize"):
            assert (await ended(http, run_id))["status"] == "published"
    assert len(judged) == 2
