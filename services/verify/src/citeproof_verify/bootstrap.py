"""Builds and runs the verify service."""

from citeproof_contracts.events import RunFailed, RunProgressed, StageQueued
from citeproof_contracts.runs import Versions
from citeproof_judgement import RULES_VERSION
from citeproof_models.judge import Judge
from citeproof_models.local.catalog import fingerprint
from citeproof_models.local.loader import model_faults
from citeproof_runtime.host import run_service
from citeproof_runtime.messaging.router import EventRouter
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Service
from citeproof_runtime.stages.kinds import by_kind
from citeproof_runtime.stages.runner import StageRunner
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.kinds import STAGES_BY_KIND

NAME = "verify"


def build(resources: Resources) -> Service:
    resources = resources.for_service(NAME)
    dependencies = Dependencies(resources, Judge(resources))
    versions = Versions(rules=int(RULES_VERSION), local_models=fingerprint())
    runner = StageRunner(resources, by_kind(STAGES_BY_KIND, dependencies), versions)

    events = EventRouter(resources, NAME)
    events.add_subscriber(
        StageQueued, runner.handle, concurrency=resources.settings.concurrency, republish=runner.republish
    )
    events.add_publishers(StageQueued, RunProgressed, RunFailed)

    return Service(
        NAME, events, periodic_tasks=[runner.lease_renewal], checks=[model_faults], closers=[dependencies.judge.close]
    )


def main() -> None:
    run_service(NAME, build)
