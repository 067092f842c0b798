"""The parts of a service. Each service's `bootstrap.build` returns a `Service`."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from fastapi import APIRouter

from citeproof_runtime.messaging.router import EventRouter
from citeproof_runtime.resources import Resources


@dataclass(frozen=True)
class PeriodicTask:
    """A task that every replica runs at start-up, and then at an interval."""

    every_seconds: float
    do: Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class Service:
    name: str
    events: EventRouter
    routers: Sequence[APIRouter] = ()
    periodic_tasks: Sequence[PeriodicTask] = ()
    # Each returns the faults, besides those of the database and the broker, that keep the service from being ready.
    checks: Sequence[Callable[[], Awaitable[list[str]]]] = ()
    closers: Sequence[Callable[[], Awaitable[object]]] = ()


ServiceFactory = Callable[[Resources], Service]
