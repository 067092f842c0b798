"""Store a delivery of each event for every webhook that subscribes to it."""

from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from typing import Any

from faststream.nats.annotations import NatsMessage
from sqlalchemy import ColumnElement, Row, Text, case, delete, exists, literal, select
from sqlalchemy.dialects.postgresql import insert

from citeproof_contracts.events import (
    Payload,
    RunCancelled,
    RunFailed,
    RunPublished,
    TenantEvent,
    is_private,
)
from citeproof_contracts.runs import Status
from citeproof_contracts.webhooks import RUN_ENDINGS
from citeproof_publish.tables import deliveries, webhooks
from citeproof_runtime import access
from citeproof_runtime.messaging.outbox import messages_for
from citeproof_runtime.resources import Resources
from citeproof_runtime.tables import runs

DELIVERY_RETENTION = timedelta(days=30)
_OVERDUE, _RECOVERY_WINDOW = timedelta(minutes=1), timedelta(days=7)
_TERMINAL_EVENTS: dict[str, type[Payload]] = {
    Status.PUBLISHED: RunPublished,
    Status.PARTIAL: RunPublished,
    Status.FAILED: RunFailed,
    Status.CANCELLED: RunCancelled,
}


class DeliveryQueue:
    """The stored queue of webhook deliveries. `wake` is called when there is something to send."""

    def __init__(self, resources: Resources, wake: Callable[[], None]) -> None:
        self._database, self._clock, self._wake = resources.database, resources.clock, wake

    def handler_for(self, payload: type[Payload]) -> Callable[..., Awaitable[None]]:
        """Return the FastStream handler of one type of event."""

        async def queue_deliveries(
            event: TenantEvent[payload],  # type: ignore[valid-type]
            message: NatsMessage,
        ) -> None:
            """Queue the event for each of its tenant's webhooks that subscribes to it."""
            wanted = _is_subscribed(literal(payload.name, Text), event.time or self._clock())
            if is_private(message.raw_message.subject):
                wanted &= webhooks.c.include_private
            # The body is passed on as it came, with any field that this release does not know.
            body = message.body.decode()
            await self._store(event.id, event.data, body, (webhooks.c.tenant_id == event.tenantid) & wanted)

        return queue_deliveries

    async def send(self, tenant_id: str, payload: Payload, webhook_id: str, correlation_id: str | None = None) -> str:
        """Queue a new event for one webhook, and return the event's id."""
        (outgoing,) = messages_for(tenant_id, payload, correlation_id)
        await self._store(outgoing.id, payload, outgoing.body, webhooks.c.webhook_id == webhook_id)
        return outgoing.id

    async def recover(self) -> None:
        """Queue the missing deliveries of finished runs from PostgreSQL, in case the broker lost their events."""
        now = self._clock()
        name = case({status: payload.name for status, payload in _TERMINAL_EVENTS.items()}, value=runs.c.status)
        undelivered = (
            select(webhooks.c.webhook_id, runs.c.id.label("run_id"), runs.c.tenant_id, runs.c.correlation_id)
            .add_columns(*runs.c["status", "verdict", "answered", "cost_usd", "error"])
            .join_from(webhooks, runs, runs.c.tenant_id == webhooks.c.tenant_id)
            .where(_is_subscribed(name, runs.c.finished_at), runs.c.created_at > now - _RECOVERY_WINDOW)
            .where(runs.c.finished_at < now - _OVERDUE, webhooks.c.include_private | ~access.IS_PRIVATE)
            .where(
                ~exists().where(
                    deliveries.c.webhook_id == webhooks.c.webhook_id, deliveries.c.ended_run_id == runs.c.id
                )
            )
        )
        for run in await self._database.rows(undelivered):
            await self.send(run.tenant_id, _terminal_event(run), run.webhook_id, run.correlation_id)

    async def delete_old(self) -> None:
        old = deliveries.c.created_at < self._clock() - DELIVERY_RETENTION
        await self._database.rows(delete(deliveries).where(old, deliveries.c.next_at.is_(None)))

    async def _store(self, event_id: str, payload: Payload, body: str, condition: ColumnElement[bool]) -> None:
        now = self._clock()
        ended = payload.run_id if isinstance(payload, RUN_ENDINGS) else None
        row = {"event_id": event_id, "event": payload.name, "ended_run_id": ended, "body": body}
        values = {**row, "created_at": now, "next_at": now}
        each = select(webhooks.c.webhook_id, *(literal(v, deliveries.c[name].type) for name, v in values.items()))
        statement = (
            insert(deliveries).from_select(["webhook_id", *values], each.where(condition)).on_conflict_do_nothing()
        )
        if await self._database.rows(statement.returning(deliveries.c.event_id)):
            self._wake()


def _is_subscribed(name: ColumnElement[str], happened_at: ColumnElement[datetime] | datetime) -> ColumnElement[bool]:
    """Match the enabled webhooks that subscribe to this event and were created before it happened."""
    return (
        webhooks.c.disabled_at.is_(None) & (name == webhooks.c.events.any_()) & (webhooks.c.created_at <= happened_at)
    )


def _terminal_event(run: Row[Any]) -> Payload:
    return _TERMINAL_EVENTS[run.status].model_validate({**run._asdict(), **(run.error or {})})
