"""The real stage runner with stages that a test or a benchmark supplies: `python -m MODULE SERVICE`."""

import sys
from functools import partial

from citeproof_contracts.events import (
    RunFailed,
    RunProgressed,
    RunPublished,
    StageQueued,
)
from citeproof_contracts.report import Report
from citeproof_contracts.runs import Stage, Status, Versions
from citeproof_contracts.stages import StageResult
from citeproof_publish.tables import reports
from citeproof_runtime.host import run_service
from citeproof_runtime.messaging.router import EventRouter
from citeproof_runtime.service import Service
from citeproof_runtime.stages.runner import StageRunner
from tests.support.command import SCRIPTS


async def empty(job):
    if job.stage is Stage.PUBLISH:
        return Report(run_id=job.run.id, kind=job.run.kind, status=Status.PUBLISHED, cost_usd=job.cost_usd)
    return StageResult()


def stub_services(stage_function, *services, versions=Versions()):  # noqa: B008
    """Return factories for these services, by default all, with `stage_function` doing every stage."""

    def build(name, resources):
        stages = {stage: stage_function for stage in Stage if stage.service == name}
        runner = StageRunner(resources.for_service(name), stages, versions, reports if name == "publish" else None)
        events = EventRouter(resources, name)
        events.add_subscriber(
            StageQueued, runner.handle, concurrency=resources.settings.concurrency, republish=runner.republish
        )
        events.add_publishers(StageQueued, RunProgressed, RunPublished, RunFailed)
        return Service(name, events, periodic_tasks=[runner.lease_renewal])

    return [partial(build, name) for name in services or dict.fromkeys(stage.service for stage in Stage)]


def command_for(module):
    """Return a `Deployment.command` that runs the real admission service, and `module` for the others."""
    return lambda name: (
        [SCRIPTS / "citeproof-admission"] if name == "admission" else [sys.executable, "-m", module, name]
    )


if __name__ == "__main__":
    run_service(sys.argv[1], *stub_services(empty, sys.argv[1]))
