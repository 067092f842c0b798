"""What the services in one process share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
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

    @classmethod
    def of(cls, settings: Settings, clock: Clock = partial(datetime.now, UTC)) -> Self:  # noqa: B008
        """Create the resources. Nothing connects until it is used."""
        database, broker = Database(settings), create_broker(settings)
        return cls(settings, database, broker, Outbox(database, broker), clock)
