"""Wakes the requests that wait on a run. The database says what changed; an event only says when to look."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from faststream.nats import NatsBroker
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from nats.errors import Error as NatsError
from pydantic_core import from_json

from citeproof_contracts.events import RunProgressed, RunRequested, tenant_subject

_LOOK_ANYWAY_SECONDS = 2


class Watchers:
    def __init__(self, broker: NatsBroker) -> None:
        self._broker = broker
        self._waiting: dict[str, dict[asyncio.Event, tuple[str, bool]]] = defaultdict(dict)
        self._subscriptions: dict[str, Subscription] = {}
        self._subscribing = asyncio.Lock()

    @asynccontextmanager
    async def of(self, tenant_id: str, run_id: str, *, steps: bool) -> AsyncIterator[Callable[[], Awaitable[None]]]:
        """Gives a function that waits until the run may have ended or, with `steps`, moved on."""
        news = asyncio.Event()

        async def changed() -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), _LOOK_ANYWAY_SECONDS)
            news.clear()

        self._waiting[tenant_id][news] = run_id, steps
        try:
            await self._follow(tenant_id)
            yield changed
        finally:
            del self._waiting[tenant_id][news]
            await asyncio.shield(self._follow(tenant_id))

    async def _follow(self, tenant_id: str) -> None:
        """Hear a tenant's events exactly while somebody waits on one of its runs."""

        async def hear(message: Msg) -> None:
            if message.subject.endswith(RunRequested.name):
                return
            heard, is_step = from_json(message.data)["data"]["run_id"], message.subject.endswith(RunProgressed.name)
            for news, (run_id, steps) in self._waiting[tenant_id].items():
                if run_id == heard and (steps or not is_step):
                    news.set()

        async with self._subscribing:
            with suppress(NatsError):
                if self._waiting[tenant_id] and tenant_id not in self._subscriptions:
                    subject = tenant_subject(tenant_id, "run.*")
                    self._subscriptions[tenant_id] = await self._broker.connection.subscribe(subject, cb=hear)
                elif not self._waiting[tenant_id] and tenant_id in self._subscriptions:
                    await self._subscriptions.pop(tenant_id).unsubscribe()
