"""Builds and runs the verify service."""

from citeproof_contracts.runs import Stage
from citeproof_models.judge import Judge
from citeproof_runtime.host import serve_alone
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Service
from citeproof_runtime.stages.kinds import by_kind
from citeproof_verify.tools import Tools

NAME = "verify"


def build(resources: Resources) -> Service:
    dependencies = Tools(resources, Judge(resources))
    return Service(
        NAME, stages=by_kind("citeproof_verify.kinds", dependencies, Stage.VERIFY), closers=[dependencies.judge.close]
    )


def main() -> None:
    serve_alone(NAME, build)
