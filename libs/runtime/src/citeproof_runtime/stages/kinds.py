"""Finds a kind's code in a service: the module named after the kind, and in it the function named after the stage."""

from collections.abc import Awaitable
from importlib import import_module

from citeproof_contracts.runs import Stage
from citeproof_contracts.values import Value
from citeproof_runtime.stages.job import Job
from citeproof_runtime.stages.runner import StageFunction


def by_kind(package: str, dependencies: object, *stages: Stage) -> dict[Stage, StageFunction]:
    """Return stage functions that call `<package>.<kind>.<stage>(job, dependencies)`."""

    def perform(job: Job) -> Awaitable[Value]:
        result: Awaitable[Value] = getattr(import_module(f"{package}.{job.run.kind}"), job.stage)(job, dependencies)
        return result

    return dict.fromkeys(stages, perform)
