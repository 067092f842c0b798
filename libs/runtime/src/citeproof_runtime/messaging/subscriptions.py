"""Subscriptions: the subjects that a service consumes, and their handlers."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

from nats.aio.msg import Msg
from pydantic import ValidationError

from citeproof_contracts.events import Event, InternalEvent, tenant_of, work_subject
from citeproof_runtime.messaging.streams import WORK

InternalPayload = TypeVar("InternalPayload", bound=InternalEvent)
Republish = Callable[[timedelta], Awaitable[None]]
_TENANT = re.compile(rb'"tenantid": ?"([\w-]+)"')


class RedeliverLaterError(Exception):
    """Raised by a handler to have its message delivered again after a delay."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class PoisonError(Exception):
    """This message can never be handled."""


@dataclass(frozen=True)
class Subscription:
    """A durable consumer. Its message is acknowledged when `handle` returns, so `handle` must be idempotent.

    `republish` sends again, from the database, the work that has waited at least the given time: the broker may have
    lost it.
    """

    stream: str
    subject: str
    durable: str
    handle: Callable[[Msg], Awaitable[None]]
    concurrency: int
    republish: Republish | None = None

    def tenant_of(self, message: Msg) -> str:
        """Return the message's tenant id, or an empty string if it has none."""
        if self.stream != WORK:
            return tenant_of(message.subject)
        return named[1].decode() if (named := _TENANT.search(message.data)) else ""


def subscribe_to(
    service: str,
    payload: type[InternalPayload],
    handle: Callable[[str, Event[InternalPayload]], Awaitable[None]],
    *,
    concurrency: int = 4,
    republish: Republish | None = None,
) -> Subscription:
    """Subscribe a service to an internal event. The handler gets the tenant's id and the event."""
    envelope: type[Event[InternalPayload]] = Event[payload]  # type: ignore[valid-type]

    async def parse(message: Msg) -> None:
        try:
            event = envelope.model_validate_json(message.data)
        except ValidationError as error:
            raise PoisonError(f"not a {payload.type()} event") from error
        if event.tenantid is None:
            raise PoisonError("the event names no tenant")
        await handle(event.tenantid, event)

    durable = f"{service}-{payload.name.replace('.', '-')}"
    return Subscription(WORK, work_subject(service, payload.name), durable, parse, concurrency, republish)
