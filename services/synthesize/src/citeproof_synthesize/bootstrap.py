"""Builds and runs the synthesize service."""

from citeproof_contracts.runs import Stage
from citeproof_models.gateway import Gateway
from citeproof_models.judge import Judge
from citeproof_runtime.host import serve_alone
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Service
from citeproof_runtime.stages.kinds import by_kind
from citeproof_synthesize.tools import Tools

NAME = "synthesize"


def build(resources: Resources) -> Service:
    dependencies = Tools(resources, Judge(resources), Gateway(resources))
    return Service(
        NAME,
        stages=by_kind("citeproof_synthesize.kinds", dependencies, Stage.SYNTHESIZE),
        closers=[dependencies.gateway.close],
    )


def main() -> None:
    serve_alone(NAME, build)
