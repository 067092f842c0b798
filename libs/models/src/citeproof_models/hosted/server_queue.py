"""Time-outs for a model server that may answer its requests one after another."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class ServerQueue:
    """Limits the calls at a server, and times them out only when the server has answered none of them for a while."""

    def __init__(self, concurrency: int, timeout_seconds: float) -> None:
        self._slots = asyncio.Semaphore(concurrency)
        self._timeout_seconds = timeout_seconds
        self._deadlines: list[asyncio.Timeout] = []

    @asynccontextmanager
    async def call(self) -> AsyncIterator[None]:
        """Wait for a free slot, then run the body. Raises TimeoutError."""
        async with self._slots, asyncio.timeout(self._timeout_seconds) as deadline:
            self._deadlines.append(deadline)
            try:
                yield
            finally:
                self._deadlines.remove(deadline)
        for waiting in self._deadlines:
            if not waiting.expired():
                waiting.reschedule(asyncio.get_running_loop().time() + self._timeout_seconds)
