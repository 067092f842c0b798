"""The parts of a service. Each service's `bootstrap.build` returns a `Service`."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from fastapi import APIRouter
from sqlalchemy import Table

from citeproof_contracts.runs import Stage
from citeproof_runtime.messaging.subscriptions import Subscription
from citeproof_runtime.resources import Resources
from citeproof_runtime.stages.runner import StageFunction


@dataclass(frozen=True)
class PeriodicTask:
    """A task that every replica runs at start-up, and then at an interval."""

    every_seconds: float
    do: Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class Service:
    name: str
    stages: Mapping[Stage, StageFunction] = field(default_factory=dict)
    routers: Sequence[APIRouter] = ()
    subscriptions: Sequence[Subscription] = ()
    periodic_tasks: Sequence[PeriodicTask] = ()
    closers: Sequence[Callable[[], Awaitable[object]]] = ()
    # For the service whose stage ends a run: the table, of `run_id` and `report`, that the runner stores reports in.
    reports: Table | None = None


ServiceFactory = Callable[[Resources], Service]
