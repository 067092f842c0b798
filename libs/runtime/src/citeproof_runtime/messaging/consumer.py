"""Runs one subscription on FastStream: pulls, keeps messages alive, and acknowledges by hand."""

import asyncio
from collections import Counter
from contextlib import suppress
from datetime import timedelta

from faststream import AckPolicy
from faststream.nats import JStream, NatsBroker, PullSub
from faststream.nats.message import NatsMessage
from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from nats.js.errors import NotFoundError

from citeproof_runtime import telemetry
from citeproof_runtime.database import Database, is_outage
from citeproof_runtime.messaging import dead_letters, streams
from citeproof_runtime.messaging.fair_queue import FairQueue
from citeproof_runtime.messaging.subscriptions import PoisonError, RedeliverLaterError, Subscription
from citeproof_runtime.settings import Settings

MAX_FAILURES = 5
_PULL_SECONDS = 5
_PULL_SIZE = 128
_BACKLOG_SECONDS = 0.2
# With this many messages in progress, a short pause lets more arrive, so that group commits are larger.
_BUSY, _GATHERING_SECONDS = 8, 0.05
# More than the runs that a few tenants may have in flight, so that other tenants' messages are still pulled.
_MAX_WAITING = 512


class Consumer:
    def __init__(self, subscription: Subscription, settings: Settings, broker: NatsBroker, database: Database) -> None:
        self.subscription = subscription
        self.healthy = False
        self._settings = settings
        self._broker = broker
        self._database = database
        self._queue = FairQueue[Msg](subscription.concurrency)
        self._has_room = asyncio.Event()
        self._working: dict[asyncio.Task[None], Msg] = {}
        # Counted here, since the broker's count of deliveries includes every wait.
        self._failures: Counter[int] = Counter()
        self._draining = False
        self._subscriber = broker.subscriber(
            subscription.subject,
            stream=JStream(subscription.stream, declare=False),
            durable=subscription.durable,
            pull_sub=PullSub(batch_size=1, timeout=_PULL_SECONDS),
            ack_policy=AckPolicy.MANUAL,
            no_reply=True,
            decoder=_undecoded,
        )
        self._subscriber(self._receive)

    async def provision(self) -> None:
        wanted = self.subscription
        await streams.provision_consumer(
            self._broker.connection.jetstream(),
            wanted.stream,
            wanted.durable,
            wanted.subject,
            self._settings.lease_seconds,
        )
        self.healthy = True

    async def keep_alive(self) -> None:
        """Extend the deadline of messages in progress, and return waiting ones for a less busy replica to take."""
        for message in list(self._working.values()):
            await message.in_progress()
        await self._return_waiting()

    async def watch(self) -> None:
        """Recreate the consumer if the broker has lost it, and republish lost work."""
        jetstream = self._broker.connection.jetstream()
        try:
            state = await jetstream.consumer_info(self.subscription.stream, self.subscription.durable)
            waited = streams.LOST_IN_BACKLOG if state.num_pending or state.num_ack_pending else streams.LOST_WHEN_EMPTY
            self.healthy = True
        except NatsError as error:
            self.healthy = False
            if not isinstance(error, NotFoundError):
                return
            await streams.provision_streams(jetstream, self._settings.broker_replicas)
            await self.provision()
            waited = timedelta(0)
        if self.subscription.republish:
            await self.subscription.republish(waited)

    async def drain(self) -> None:
        """Stop taking messages, and give those in progress `drain_seconds` to finish."""
        self._draining = True
        self.healthy = False
        await self._return_waiting()
        await self._subscriber.stop()
        if self._working:
            await asyncio.wait(self._working, timeout=self._settings.drain_seconds)
        for task in list(self._working):
            task.cancel()
        await asyncio.gather(*self._working, return_exceptions=True)

    async def _receive(self, message: Msg) -> None:
        """Take the message that FastStream delivers, and pull the backlog behind it in one batch.

        FastStream's own batches wait to fill, and its handling of a single message costs as much as an empty stage.
        """
        batch, behind = [message], min(message.metadata.num_pending, _PULL_SIZE)
        if behind and not self._draining and (pull := self._subscriber.subscription):
            # Another replica may have taken them.
            with suppress(NatsError, TimeoutError):
                batch += await pull.fetch(behind, timeout=_BACKLOG_SECONDS)
        await self._enqueue(batch)
        if len(self._working) >= _BUSY and behind < _PULL_SIZE:
            await asyncio.sleep(_GATHERING_SECONDS)

    async def _enqueue(self, batch: list[Msg]) -> None:
        """Queue the messages without waiting for their handlers, so that a slow one never holds up the rest."""
        for message in batch:
            self._queue.put(self.subscription.tenant_of(message), message)
        if self._draining:
            await self._return_waiting()
        self._start_ready()
        while self._queue.waiting > _MAX_WAITING:
            self._has_room.clear()
            await self._has_room.wait()

    def _start_ready(self) -> None:
        for tenant, message in self._queue.pop_ready():
            task = asyncio.create_task(self._work(tenant, message))
            self._working[task] = message
            task.add_done_callback(self._working.pop)
            self._has_room.set()

    async def _return_waiting(self) -> None:
        self._has_room.set()
        for message in self._queue.pop_all():
            await _ack_or_nak(message, 0)

    async def _work(self, tenant: str, message: Msg) -> None:
        delay: float | None = 0
        try:
            delay = await self._handle(message)
        except Exception as error:
            telemetry.report_error("message will be redelivered", error, subject=message.subject)
            delay = self._settings.retry_seconds
        finally:
            self._queue.release(tenant)
            self._start_ready()
            await _ack_or_nak(message, delay)

    async def _handle(self, message: Msg) -> float | None:
        """Handle a message. Return the delay before its redelivery, or None to acknowledge it."""
        try:
            await self.subscription.handle(message)
        except RedeliverLaterError as later:
            return later.seconds
        except Exception as error:
            telemetry.report_error("message not handled", error, subject=message.subject)
            if is_outage(error):
                return self._settings.retry_seconds
            sequence = message.metadata.sequence.stream
            self._failures[sequence] += 1
            if not isinstance(error, PoisonError) and self._failures[sequence] < MAX_FAILURES:
                return self._settings.retry_seconds
            await dead_letters.store_dead_letter(self._database, self.subscription.tenant_of(message), message, error)
        if self._failures:
            self._failures.pop(message.metadata.sequence.stream, None)
        return None


async def _ack_or_nak(message: Msg, delay: float | None) -> None:
    """Acknowledge a message, or ask for redelivery after `delay`.

    A lost acknowledgement only causes a redelivery, which every handler tolerates.
    """
    with suppress(NatsError):
        await (message.ack() if delay is None else message.nak(delay))


async def _undecoded(message: NatsMessage) -> Msg:
    return message.raw_message
