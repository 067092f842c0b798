"""Puts the publish service together."""

from citeproof_contracts.runs import Stage
from citeproof_publish import reports
from citeproof_publish.publishing import publish
from citeproof_runtime.host import serve_alone
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Service

NAME = "publish"


def build(resources: Resources) -> Service:
    return Service(NAME, stages={Stage.PUBLISH: publish}, routers=[reports.routes(resources.database)])


def main() -> None:
    serve_alone(NAME, build)
