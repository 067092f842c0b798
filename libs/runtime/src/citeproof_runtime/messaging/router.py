"""A service's FastStream subscribers and publishers. Each service declares its own in its `bootstrap.py`."""

import re
from collections.abc import Awaitable, Callable

from faststream.nats import JStream, NatsRouter
from pydantic import ValidationError

from citeproof_contracts.events import (
    Event,
    InternalEvent,
    Payload,
    RunRequested,
    TenantEvent,
    stored_subject,
    tenant_subject,
    work_subject,
)
from citeproof_contracts.nats_accounts import OUTCOMES
from citeproof_runtime.messaging.consumer import Consumer
from citeproof_runtime.messaging.streams import REQUESTS, WORK
from citeproof_runtime.messaging.subscriptions import (
    Decoder,
    Message,
    PoisonError,
    RedeliverLaterError,
    Republish,
    Subscription,
)
from citeproof_runtime.resources import Resources
from citeproof_runtime.telemetry import log


class EventRouter(NatsRouter):
    """A FastStream router that derives each stream, subject and consumer from the event's type."""

    def __init__(self, resources: Resources, service: str) -> None:
        super().__init__()
        self.consumers: list[Consumer] = []
        self._resources, self._service = resources.for_service(service), service

    def add_subscriber(
        self,
        payload: type[Payload],
        handler: Callable[..., Awaitable[None]],
        *,
        concurrency: int = 4,
        republish: Republish | None = None,
        decoder: Decoder | None = None,
        group: str | None = None,
    ) -> None:
        """Call `handler` with each event of this type, as a `TenantEvent` unless `decoder` makes something else.

        The message is acknowledged when the handler returns, so it must be idempotent. The replicas share one durable
        consumer, which is named after `group`, by default the service.
        """
        if issubclass(payload, InternalEvent):
            stream, subject = WORK, work_subject(self._service, payload.name)
        elif payload is RunRequested:
            stream, subject = REQUESTS, tenant_subject("{tenant}", payload.name)
        else:
            stream, subject = OUTCOMES, stored_subject("{tenant}", payload.name)
        durable = f"{group or self._service}-{payload.name.replace('.', '-')}"
        decoder = decoder or _decoder(payload, self._resources.settings.lease_seconds)
        title = payload.name if payload is RunRequested else f"{self._service}.{payload.name}"
        subscription = Subscription(stream, subject, durable, decoder, concurrency, republish)
        self.consumers.append(consumer := Consumer(subscription, self._resources, handler, title, _describe(payload)))
        self.include_router(consumer.router)

    def add_publishers(self, *payloads: type[Payload]) -> None:
        """Declare the events that this service sends. Its outbox publishes them with these, and refuses any other."""
        for payload in payloads:
            internal = issubclass(payload, InternalEvent)
            # An outcome is sent on its stored subject, from which JetStream republishes it on the one given here.
            self._resources.outbox.publishers[payload.name] = self.publisher(
                work_subject("{service}", payload.name) if internal else tenant_subject("{tenant}", payload.name),
                stream=JStream(WORK if internal else OUTCOMES, declare=False),
                schema=Event[payload],  # type: ignore[valid-type]
                title=payload.name,
                description=_describe(payload),
            )


def _describe(payload: type[Payload]) -> str:
    return f"A CloudEvent of type `{payload.type()}`."


def _decoder(payload: type[Payload], delay: float) -> Decoder:
    """Return a decoder of one type of event. A later version of it is handed back, for a replica that knows it."""
    envelope: type[TenantEvent[Payload]] = TenantEvent[payload]  # type: ignore[valid-type]
    versioned = re.compile(rf'"type": ?"(citeproof\.{re.escape(payload.name)}\.v\d+)"'.encode())

    async def decode(message: Message) -> TenantEvent[Payload]:
        if (found := versioned.search(message.body)) and found[1].decode() != payload.type():
            log.warning("an event of an unknown version waits for an upgrade", type=found[1].decode())
            raise RedeliverLaterError(delay)
        try:
            return envelope.model_validate_json(message.body)
        except ValidationError as error:
            raise PoisonError(f"not a {payload.type()} event") from error

    return decode
