"""Deduplicates concurrent work, and limits concurrent requests to each host."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

Result = TypeVar("Result")


class SingleFlight(Generic[Result]):
    """Lets concurrent callers with the same key share one task.

    A result is then cached for `keep(result)` seconds. Errors are never cached.
    """

    def __init__(self, keep: Callable[[Result], float], most: int = 500) -> None:
        self._keep = keep
        self._most = most
        self._tasks: dict[Hashable, asyncio.Task[Result]] = {}

    async def get(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(work())
            self._tasks[key].add_done_callback(lambda task: self._finished(key, task))
        # One caller's cancellation must not fail the others.
        return await asyncio.shield(self._tasks[key])

    def _finished(self, key: Hashable, task: asyncio.Task[Result]) -> None:
        if task.cancelled() or task.exception() or len(self._tasks) > self._most or not self._keep(task.result()):
            del self._tasks[key]
        else:
            task.get_loop().call_later(self._keep(task.result()), self._tasks.pop, key)

    async def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)


class HostLimiter:
    """Limits the number of concurrent requests to each host."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._hosts: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    def at(self, host: str) -> asyncio.Semaphore:
        return self._hosts.setdefault(host, asyncio.Semaphore(self._at_once))
