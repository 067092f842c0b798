"""Puts the verify service together."""

from citeproof_contracts.runs import Stage
from citeproof_models.judge import Judge
from citeproof_runtime.host import serve_alone
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Service
from citeproof_runtime.stages.kinds import by_kind
from citeproof_verify.tools import Tools

NAME = "verify"


def build(resources: Resources) -> Service:
    tools = Tools(resources, Judge(resources))
    return Service(NAME, stages=by_kind("citeproof_verify.kinds", tools, Stage.VERIFY), closers=[tools.judge.close])


def main() -> None:
    serve_alone(NAME, build)
