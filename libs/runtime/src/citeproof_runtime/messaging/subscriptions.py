"""What a durable consumer reads, and the errors with which a handler declines a message."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from faststream.message import StreamMessage
from nats.aio.msg import Msg

from citeproof_contracts.events import tenant_of
from citeproof_runtime.messaging.streams import WORK

Message = StreamMessage[Msg]
Decoder = Callable[[Message], Awaitable[Any]]
Republish = Callable[[timedelta], Awaitable[None]]

_TENANT = re.compile(rb'"tenantid": ?"([\w-]+)"')


class RedeliverLaterError(Exception):
    """Raised by a handler to have its message delivered again after a delay."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class PoisonError(Exception):
    """This message can never be handled."""


@dataclass(frozen=True)
class Subscription:
    """A durable consumer's settings.

    `republish` sends again, from the database, the work that has waited at least the given time: the broker may have
    lost it.
    """

    stream: str
    subject: str
    durable: str
    decoder: Decoder
    concurrency: int
    republish: Republish | None = None

    def tenant_of(self, message: Msg) -> str:
        """Return the message's tenant id, or an empty string if it has none."""
        if self.stream != WORK:
            return tenant_of(message.subject)
        return named[1].decode() if (named := _TENANT.search(message.data)) else ""
