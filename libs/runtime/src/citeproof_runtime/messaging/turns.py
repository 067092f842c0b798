"""Whose message is worked on next, so that one tenant's backlog never keeps another's run waiting."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Turns(Generic[Item]):
    """A free slot goes to the tenant that holds fewest. One that holds none may start even when all are taken."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._waiting: dict[str, deque[Item]] = {}
        self._running: Counter[str] = Counter()

    @property
    def waiting(self) -> int:
        return sum(map(len, self._waiting.values()))

    def join(self, tenant: str, item: Item) -> None:
        self._waiting.setdefault(tenant, deque()).append(item)

    def due(self) -> Iterator[tuple[str, Item]]:
        """Those that may start now. Each holds a slot until `leave`."""
        while self._waiting:
            tenant = min(self._waiting, key=self._running.__getitem__)
            if self._running.total() >= self._slots * (1 if self._running[tenant] else 2):
                return
            # It goes to the back, so that equals take turns.
            queue = self._waiting.pop(tenant)
            item = queue.popleft()
            if queue:
                self._waiting[tenant] = queue
            self._running[tenant] += 1
            yield tenant, item

    def leave(self, tenant: str) -> None:
        self._running[tenant] -= 1
        if not self._running[tenant]:
            del self._running[tenant]

    def dismiss(self) -> list[Item]:
        """Empty the line."""
        queues, self._waiting = self._waiting.values(), {}
        return [item for queue in queues for item in queue]
