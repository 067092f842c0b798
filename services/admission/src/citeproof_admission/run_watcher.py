"""Wake the HTTP requests that wait on a run. An event only signals when to read the database again."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from faststream.nats import NatsBroker
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error as NatsError
from pydantic_core import from_json

from citeproof_contracts.events import RunProgressed, RunRequested, private_audience, tenant_subject

_POLL_SECONDS = 2


class RunWatcher:
    def __init__(self, broker: NatsBroker) -> None:
        self._broker = broker
        self._waiting: dict[str, dict[asyncio.Event, tuple[str, bool]]] = defaultdict(dict)
        self._subscriptions: dict[str, Subscription] = {}
        self._subscribing = asyncio.Lock()

    @asynccontextmanager
    async def watch(self, tenant_id: str, run_id: str, *, steps: bool) -> AsyncIterator[Callable[[], Awaitable[None]]]:
        """Yield a function that waits until the run may have ended or, with `steps`, made progress."""
        wakeup = asyncio.Event()

        async def changed() -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(wakeup.wait(), _POLL_SECONDS)
            wakeup.clear()

        self._waiting[tenant_id][wakeup] = run_id, steps
        try:
            await self._sync_subscription(tenant_id)
            yield changed
        finally:
            del self._waiting[tenant_id][wakeup]
            await asyncio.shield(self._sync_subscription(tenant_id))

    async def _sync_subscription(self, tenant_id: str) -> None:
        """Subscribe to a tenant's events while a request waits on one of its runs, and unsubscribe after."""

        async def on_message(message: Msg) -> None:
            if message.subject.endswith(RunRequested.name):
                return
            event_run_id, is_step = (
                from_json(message.data)["data"]["run_id"],
                message.subject.endswith(RunProgressed.name),
            )
            for wakeup, (run_id, steps) in self._waiting[tenant_id].items():
                if run_id == event_run_id and (steps or not is_step):
                    wakeup.set()

        async with self._subscribing:
            with suppress(NatsError):
                for audience in (tenant_id, private_audience(tenant_id)):
                    subject = tenant_subject(audience, "run.*")
                    if self._waiting[tenant_id] and subject not in self._subscriptions:
                        self._subscriptions[subject] = await self._broker.connection.subscribe(subject, cb=on_message)
                    elif not self._waiting[tenant_id] and subject in self._subscriptions:
                        await self._subscriptions.pop(subject).unsubscribe()
