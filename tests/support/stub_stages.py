"""The real stage runner with stages that a test or a benchmark supplies: `python -m MODULE SERVICE`."""

import sys

from citeproof_contracts.report import Report
from citeproof_contracts.runs import Stage, Status
from citeproof_contracts.stages import StageResult
from citeproof_publish.tables import reports
from citeproof_runtime.host import run_service
from citeproof_runtime.service import Service
from tests.support.command import SCRIPTS


async def empty(job):
    if job.stage is Stage.PUBLISH:
        return Report(run_id=job.run.id, kind=job.run.kind, status=Status.PUBLISHED, cost_usd=job.cost_usd)
    return StageResult()


def stub_services(stage_function, *services):
    """Return factories for these services, by default all, with `stage_function` doing every stage."""

    def builds(name):
        stages = {stage: stage_function for stage in Stage if stage.service == name}
        return lambda _: Service(name, stages, reports=reports if name == "publish" else None)

    return [builds(name) for name in services or dict.fromkeys(stage.service for stage in Stage)]


def command_for(module):
    """Return a `Deployment.command` that runs the real admission service, and `module` for the others."""
    return lambda name: (
        [SCRIPTS / "citeproof-admission"] if name == "admission" else [sys.executable, "-m", module, name]
    )


if __name__ == "__main__":
    run_service(sys.argv[1], *stub_services(empty, sys.argv[1]))
