"""Builds and runs the synthesize service."""

from citeproof_models.gateway import Gateway
from citeproof_models.judge import Judge
from citeproof_runtime.host import run_service
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Service
from citeproof_runtime.stages.kinds import by_kind
from citeproof_synthesize.dependencies import Dependencies
from citeproof_synthesize.kinds import STAGES_BY_KIND

NAME = "synthesize"


def build(resources: Resources) -> Service:
    resources = resources.for_service(NAME)
    dependencies = Dependencies(resources, Judge(resources), Gateway(resources))
    return Service(
        NAME,
        stages=by_kind(STAGES_BY_KIND, dependencies),
        closers=[dependencies.gateway.close],
    )


def main() -> None:
    run_service(NAME, build)
