"""A semaphore that is fair between tenants."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from citeproof_runtime.messaging.fair_queue import FairQueue


class FairSemaphore:
    """Shares its slots as `FairQueue` does, with `spare` more for tenants that hold none."""

    def __init__(self, slots: int, spare: int) -> None:
        self._queue = FairQueue[asyncio.Future[None]](slots, spare)

    @asynccontextmanager
    async def slot(self, tenant: str) -> AsyncIterator[None]:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._queue.put(tenant, turn)
        self._start_ready()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._queue.release(tenant)
                self._start_ready()

    def _start_ready(self) -> None:
        for tenant, turn in self._queue.pop_ready():
            if turn.cancelled():
                self._queue.release(tenant)
            else:
                turn.set_result(None)
