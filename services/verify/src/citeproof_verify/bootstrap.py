"""Builds and runs the verify service."""

from citeproof_models.judge import Judge
from citeproof_runtime.host import run_service
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Service
from citeproof_runtime.stages.kinds import by_kind
from citeproof_verify.dependencies import Dependencies
from citeproof_verify.kinds import STAGES_BY_KIND

NAME = "verify"


def build(resources: Resources) -> Service:
    resources = resources.for_service(NAME)
    dependencies = Dependencies(resources, Judge(resources))
    return Service(NAME, stages=by_kind(STAGES_BY_KIND, dependencies), closers=[dependencies.judge.close])


def main() -> None:
    run_service(NAME, build)
