"""Runs one FastStream subscriber: pulls in batches, shares slots between tenants, and acknowledges by hand.

On its own, FastStream would await each handler before it pulls again, and would not keep a slow message alive. So a
middleware takes each message together with FastStream's call of the handler, and makes that call when a slot is free.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from datetime import timedelta
from functools import partial
from typing import Any

from faststream import AckPolicy, BaseMiddleware, ContextRepo
from faststream.exceptions import AckMessage
from faststream.nats import JStream, NatsRouter, PullSub
from faststream.nats.message import NatsMessage
from nats.aio.msg import Msg
from nats.errors import Error as NatsError
from nats.js.errors import NotFoundError

from citeproof_runtime import telemetry
from citeproof_runtime.database import is_outage
from citeproof_runtime.fair_semaphore import FairSemaphore
from citeproof_runtime.messaging import dead_letters, streams
from citeproof_runtime.messaging.fair_queue import FairQueue
from citeproof_runtime.messaging.subscriptions import Message, PoisonError, RedeliverLaterError, Subscription
from citeproof_runtime.resources import Resources

MAX_FAILURES = 5
_PULL_SECONDS = 5
_PULL_SIZE = 128
_BACKLOG_SECONDS = 0.2
# With this many messages in progress, a short pause lets more arrive, so that group commits are larger.
_BUSY, _GATHERING_SECONDS = 8, 0.05
# More than the runs that a few tenants may have in flight, so that other tenants' messages are still pulled.
_MAX_WAITING = 512
# A tenant's request may be a megabyte, and 25 times that once parsed. So those are pulled in smaller batches, not while
# this much is in hand, and the large ones are handled one at a time.
_REQUESTS_PULL_SIZE, _MAX_HELD_BYTES, _LARGE_BYTES = 32, 8_000_000, 16_000


class _Deferral(BaseMiddleware[Any, Any]):
    """Passes a message to its consumer's queue, in place of handling it at once."""

    def __init__(self, consumer: "Consumer", msg: Msg | None, /, *, context: ContextRepo) -> None:
        super().__init__(msg, context=context)
        self._consumer = consumer

    async def consume_scope(self, call_next: Callable[..., Awaitable[Any]], msg: Message) -> None:
        await self._consumer.receive(call_next, msg.raw_message)


class Consumer:
    def __init__(
        self,
        subscription: Subscription,
        resources: Resources,
        handler: Callable[..., Awaitable[None]],
        title: str,
        description: str,
    ) -> None:
        self.subscription = subscription
        self.healthy = False
        self.router = NatsRouter(middlewares=[partial(_Deferral, self)])
        self._settings, self._broker, self._database = resources.settings, resources.broker, resources.database
        self._call_handler: Callable[[Message], Awaitable[Any]]
        self._queue = FairQueue[Msg](subscription.concurrency)
        self._has_room = asyncio.Event()
        self._pull_size = _REQUESTS_PULL_SIZE if subscription.stream == streams.REQUESTS else _PULL_SIZE
        self._held_bytes, self._large = 0, FairSemaphore(1, spare=0)
        self._working: dict[asyncio.Task[None], Msg] = {}
        # Counted here, since the broker's count of deliveries includes every wait.
        self._failures: Counter[int] = Counter()
        self._draining = False
        self._subscriber = self.router.subscriber(
            subscription.subject,
            stream=JStream(subscription.stream, declare=False),
            durable=subscription.durable,
            pull_sub=PullSub(batch_size=1, timeout=_PULL_SECONDS),
            ack_policy=AckPolicy.MANUAL,
            no_reply=True,
            decoder=subscription.decoder,
            title=title,
            description=description,
        )
        self._subscriber(handler)

    async def provision(self) -> None:
        wanted = self.subscription
        await streams.provision_consumer(
            self._broker.connection.jetstream(),
            wanted.stream,
            wanted.durable,
            wanted.subject.format(tenant="*"),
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

    async def receive(self, call_handler: Callable[[Message], Awaitable[Any]], message: Msg) -> None:
        """Take the message that FastStream delivers, and pull the backlog behind it in one batch.

        FastStream's own batches wait to fill, and its handling of a single message costs as much as an empty stage.
        """
        self._call_handler = call_handler
        batch, behind = [message], min(message.metadata.num_pending, self._pull_size)
        if behind and not self._draining and (pull := self._subscriber.subscription):
            # Another replica may have taken them.
            with suppress(NatsError, TimeoutError):
                batch += await pull.fetch(behind, timeout=_BACKLOG_SECONDS)
        await self._enqueue(batch)
        if len(self._working) >= _BUSY and behind < self._pull_size:
            await asyncio.sleep(_GATHERING_SECONDS)

    async def _enqueue(self, batch: list[Msg]) -> None:
        """Queue the messages without waiting for their handlers, so that a slow one never holds up the rest."""
        for message in batch:
            self._queue.put(self.subscription.tenant_of(message), message)
            self._held_bytes += len(message.data)
        if self._draining:
            await self._return_waiting()
        self._start_ready()
        while self._queue.waiting > _MAX_WAITING or (self._held_bytes > _MAX_HELD_BYTES and not self._draining):
            self._has_room.clear()
            await self._has_room.wait()

    def _start_ready(self) -> None:
        for tenant, message in self._queue.pop_ready():
            task = asyncio.create_task(self._work(tenant, message))
            self._working[task] = message
            task.add_done_callback(self._working.pop)
            self._has_room.set()

    async def _return_waiting(self) -> None:
        waiting = self._queue.pop_all()
        self._held_bytes -= sum(len(message.data) for message in waiting)
        self._has_room.set()
        for message in waiting:
            await _ack_or_nak(message, 0)

    async def _work(self, tenant: str, message: Msg) -> None:
        delay: float | None = 0
        try:
            async with self._large.slot(tenant) if len(message.data) > _LARGE_BYTES else nullcontext():
                delay = await self._handle(message)
        except Exception as error:
            telemetry.report_error("message will be redelivered", error, subject=message.subject)
            delay = self._settings.retry_seconds
        finally:
            self._queue.release(tenant)
            self._held_bytes -= len(message.data)
            self._has_room.set()
            self._start_ready()
            await _ack_or_nak(message, delay)

    async def _handle(self, message: Msg) -> float | None:
        """Handle a message. Return the delay before its redelivery, or None to acknowledge it."""
        delivery = NatsMessage(message, message.data, headers=message.headers, message_id=message.reply)
        delivery.set_decoder(self.subscription.decoder)
        try:
            with self._broker.context.scope("message", delivery):
                await self._call_handler(delivery)
        except AckMessage:
            pass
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
