"""Dispatches a stage to the function that a service has for the run's kind."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Stage
from citeproof_contracts.values import Value
from citeproof_runtime.stages.job import Job
from citeproof_runtime.stages.runner import StageFunction

Dependencies = TypeVar("Dependencies")
KindTable = Mapping[type[Input], Mapping[Stage, Callable[[Job, Dependencies], Awaitable[Value]]]]
"""For each kind of run, the function for each stage that one service performs."""


def by_kind(table: KindTable[Dependencies], dependencies: Dependencies) -> dict[Stage, StageFunction]:
    """Return a function for each stage in the table, which calls that of the job's kind with `dependencies`."""

    def perform(job: Job) -> Awaitable[Value]:
        return table[type(job.input)][job.stage](job, dependencies)

    return {stage: perform for stage in Stage if any(stage in functions for functions in table.values())}
