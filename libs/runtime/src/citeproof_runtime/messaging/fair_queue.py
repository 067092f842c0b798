"""A queue that is fair between tenants, so that one tenant's backlog never keeps another's run waiting."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import Generic, TypeVar

Item = TypeVar("Item")


class FairQueue(Generic[Item]):
    """Gives each free slot to the tenant that holds the fewest.

    A tenant that holds none may start even when all are taken, in one of `spare` more. By default these are as many.
    """

    def __init__(self, slots: int, spare: int | None = None) -> None:
        self._slots, self._spare = slots, slots if spare is None else spare
        self._waiting: dict[str, deque[Item]] = {}
        self._running: Counter[str] = Counter()

    @property
    def waiting(self) -> int:
        return sum(map(len, self._waiting.values()))

    def put(self, tenant: str, item: Item) -> None:
        self._waiting.setdefault(tenant, deque()).append(item)

    def pop_ready(self) -> Iterator[tuple[str, Item]]:
        """Remove and yield the items that may start now. Each holds a slot until `release`."""
        while self._waiting:
            tenant = min(self._waiting, key=self._running.__getitem__)
            if self._running.total() >= self._slots + (0 if self._running[tenant] else self._spare):
                return
            # Move the tenant to the back, so that ties are served round-robin.
            queue = self._waiting.pop(tenant)
            item = queue.popleft()
            if queue:
                self._waiting[tenant] = queue
            self._running[tenant] += 1
            yield tenant, item

    def release(self, tenant: str) -> None:
        self._running[tenant] -= 1
        if not self._running[tenant]:
            del self._running[tenant]

    def pop_all(self) -> list[Item]:
        """Remove and return all waiting items."""
        queues, self._waiting = self._waiting.values(), {}
        return [item for queue in queues for item in queue]
