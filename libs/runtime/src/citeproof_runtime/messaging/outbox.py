"""The transactional outbox: an event is stored with the change that caused it, then published, then deleted."""

import asyncio
import random
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from faststream.nats import NatsBroker
from faststream.nats.publisher.usecase import LogicPublisher
from nats.errors import Error as NatsError
from pydantic_core import to_json
from sqlalchemy import CursorResult, Executable, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.events import CONTENT_TYPE, Payload, event_name, private_audience
from citeproof_runtime import telemetry
from citeproof_runtime.database import Database
from citeproof_runtime.group_commit import GroupCommitter
from citeproof_runtime.ids import new_id
from citeproof_runtime.messaging.streams import stream_for
from citeproof_runtime.tables import outbox

_ABANDONED_AFTER = timedelta(seconds=3)
_RELAY_PAGE = 500
_RECEIPT_SECONDS = 5
_HEADER_BYTES = 256
# A message's id need only be unique, and this costs no system call.
_UNIQUE = random.Random()
_STORE = text("""
INSERT INTO runtime.outbox (id, subject, body)
SELECT * FROM json_to_recordset(CAST(:messages AS json)) AS message(id text, subject text, body text)
""")
_DELETE_SENT = text("DELETE FROM runtime.outbox WHERE id = ANY(string_to_array(:ids, ','))")


class OutboxMessage(NamedTuple):
    id: str
    subject: str
    body: str


def messages_for(
    tenant_id: str,
    payload: Payload,
    correlation_id: str | None = None,
    traceparent: str | None = None,
    event_id: str | None = None,
    *,
    private: bool = False,
) -> list[OutboxMessage]:
    """Return one outbox message for each of the event's subjects. The tenant's apps do not hear a `private` one."""
    messages = []
    for subject in payload.subjects(private_audience(tenant_id) if private else tenant_id):
        message_id = new_id(_UNIQUE.getrandbits)
        # The fields of `Event`. Building that model would take most of the time that an event takes.
        event = {
            "specversion": "1.0",
            "id": event_id or message_id,
            "source": "citeproof",
            "type": payload.type(),
            "time": datetime.now(UTC),
            "tenantid": tenant_id,
            "correlationid": correlation_id,
            "traceparent": traceparent or telemetry.traceparent(),
            "data": payload,
        }
        messages.append(OutboxMessage(message_id, subject, to_json(event).decode()))
    return messages


async def store(connection: AsyncConnection, outgoing: Sequence[OutboxMessage]) -> None:
    """Insert messages into the outbox. Any service's relay will send them, so this needs no broker."""
    if outgoing:
        await connection.execute(_STORE, {"messages": to_json([message._asdict() for message in outgoing]).decode()})


@dataclass
class Transaction:
    """A database transaction, and the messages to send once it commits."""

    connection: AsyncConnection
    messages: list[OutboxMessage] = field(default_factory=list)

    async def execute(self, statement: Executable, values: Any = None) -> CursorResult[Any]:
        return await self.connection.execute(statement, values)

    def emit(
        self,
        tenant_id: str,
        payload: Payload,
        correlation_id: str | None = None,
        traceparent: str | None = None,
        *,
        private: bool = False,
    ) -> None:
        self.messages += messages_for(tenant_id, payload, correlation_id, traceparent, private=private)


class Outbox:
    def __init__(self, database: Database, broker: NatsBroker) -> None:
        self._database = database
        self._broker = broker
        self._sending = GroupCommitter(self._deliver)
        # By event name. A service's `EventRouter` adds them.
        self.publishers: dict[str, LogicPublisher] = {}

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """Open a transaction whose events are sent if and only if it commits."""
        async with self._database.transaction() as connection:
            transaction = Transaction(connection)
            yield transaction
            names = {event_name(message.subject) for message in transaction.messages}
            if self.publishers and (undeclared := names - self.publishers.keys()):
                raise LookupError(f"the service's bootstrap declares no publisher of {min(undeclared)}")
            await store(connection, transaction.messages)
        await self.send(transaction.messages)

    async def send(self, stored: Sequence[OutboxMessage]) -> None:
        """Send messages that are already in the outbox. What cannot be sent now is left to the relay."""
        try:
            if stored:
                await self._sending(stored)
        except Exception as error:
            telemetry.report_error("outbox messages left to the relay", error)

    async def relay(self) -> None:
        """Send what a crash or an outage left behind."""
        abandoned = (
            select(outbox.c.id, outbox.c.subject, outbox.c.body)
            .where(outbox.c.created_at < func.now() - _ABANDONED_AFTER)
            .order_by(outbox.c.position)
            .limit(_RELAY_PAGE)
        )
        while sent := await self._publish([OutboxMessage._make(row) for row in await self._database.rows(abandoned)]):
            await self._delete_sent(sent)

    async def _deliver(self, groups: Sequence[Sequence[OutboxMessage]]) -> list[None]:
        await self._delete_sent(await self._publish([message for group in groups for message in group]))
        return [None] * len(groups)

    async def _publish(self, stored: Sequence[OutboxMessage]) -> list[str]:
        """Publish messages, and return the ids of those that the broker has stored."""
        connection = self._broker.connection
        if not (stored and connection.is_connected):
            return []
        # One that is too large stays in the outbox, where its age raises an alert, and holds up no other.
        fitting = [each for each in stored if len(each.body.encode()) + _HEADER_BYTES < connection.max_payload]
        return [sent for sent in await asyncio.gather(*map(self._publish_one, fitting)) if sent]

    async def _publish_one(self, message: OutboxMessage) -> str | None:
        # The relay also sends what other services left behind, and this one has no publisher for those.
        publisher = self.publishers.get(event_name(message.subject)) or self._broker
        try:
            await publisher.publish(
                message.body.encode(),
                message.subject,
                headers={"Content-Type": CONTENT_TYPE, "Nats-Msg-Id": message.id},
                correlation_id=message.id,
                stream=stream_for(message.subject),
                timeout=_RECEIPT_SECONDS,
            )
        except NatsError:
            return None
        return message.id

    async def _delete_sent(self, sent: Sequence[str]) -> None:
        if sent:
            await self._database.rows(_DELETE_SENT, {"ids": ",".join(sent)})
