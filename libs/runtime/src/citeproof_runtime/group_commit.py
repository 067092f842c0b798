"""Group commit: whatever queued during the last statement goes into the next one, with no timer."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from citeproof_runtime.database import is_outage

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class GroupCommitter(Generic[Item, Outcome]):
    """Batches concurrent calls into one `write`, and gives each caller its own result."""

    def __init__(self, write: Callable[[Sequence[Item]], Awaitable[Sequence[Outcome]]]) -> None:
        self._write = write
        self._waiting: list[tuple[Item, asyncio.Future[Outcome]]] = []
        self._writer: asyncio.Task[None] | None = None

    def __call__(self, item: Item) -> Awaitable[Outcome]:
        outcome: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, outcome))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._drain())
        return outcome

    async def _drain(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            await self._write_batch(group)

    async def _write_batch(self, group: Sequence[tuple[Item, asyncio.Future[Outcome]]]) -> None:
        try:
            outcomes = await self._write([item for item, _ in group])
        except Exception as error:
            if len(group) > 1 and not is_outage(error):
                # One bad row must not fail its group.
                for member in group:
                    await self._write_batch([member])
            for _, waiter in group:
                if not waiter.done():
                    waiter.set_exception(error)
        else:
            for (_, waiter), outcome in zip(group, outcomes, strict=True):
                if not waiter.done():
                    waiter.set_result(outcome)
