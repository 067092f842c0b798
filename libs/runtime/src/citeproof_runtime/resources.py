"""What the services in one process share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import Self

from faststream.nats import NatsBroker

from citeproof_runtime.database import Database
from citeproof_runtime.messaging.broker import create_broker
from citeproof_runtime.messaging.outbox import Outbox
from citeproof_runtime.settings import Settings

Clock = Callable[[], datetime]


@dataclass(frozen=True)
class Resources:
    settings: Settings
    database: Database
    broker: NatsBroker
    outbox: Outbox
    clock: Clock
    # Set at shutdown. Long-polling requests must then return, so that their callers try another replica.
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    _by_service: dict[str, tuple[Database, Outbox]] = field(default_factory=dict)

    @classmethod
    def of(cls, settings: Settings, clock: Clock = partial(datetime.now, UTC)) -> Self:  # noqa: B008
        """Create the resources. Nothing connects until it is used."""
        database, broker = Database(settings), create_broker(settings)
        return cls(settings, database, broker, Outbox(database, broker), clock)

    def for_service(self, name: str) -> Self:
        """Return these resources with the service's own database connections, which have only its privileges."""
        if name not in self._by_service:
            database = Database(self.settings, name)
            self._by_service[name] = database, Outbox(database, self.broker)
        database, outbox = self._by_service[name]
        return replace(self, database=database, outbox=outbox)

    async def close_databases(self) -> None:
        for database in {self.database, *(database for database, _ in self._by_service.values())}:
            await database.close()
