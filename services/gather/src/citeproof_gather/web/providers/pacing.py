"""Keeps the requests of all replicas within each search service's rate limit."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import NamedTuple
from weakref import WeakValueDictionary

from sqlalchemy import text

from citeproof_models.provider_http import MAX_PAUSE_SECONDS
from citeproof_runtime.database import Database
from citeproof_runtime.failures import RetryableError
from citeproof_runtime.ids import new_id

_POLL_SECONDS = 0.2
_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(:endpoint, 1))")
# A request counts until a whole period after its end, since we cannot know at which moment the service counted it.
_START = text("""
WITH expired AS (
    DELETE FROM gather.search_requests
    WHERE endpoint = :endpoint AND greatest(ends_at + :period, paused_until) < statement_timestamp()
)
INSERT INTO gather.search_requests (id, endpoint, ends_at)
SELECT :id, :endpoint, statement_timestamp() + :timeout FROM gather.search_requests WHERE endpoint = :endpoint
HAVING count(*) FILTER (WHERE ends_at + :period > statement_timestamp()) < :requests
    AND count(*) FILTER (WHERE ends_at > statement_timestamp()) < :at_once
    AND count(*) FILTER (WHERE paused_until > statement_timestamp()) = 0
RETURNING id
""")
_END = text("UPDATE gather.search_requests SET ends_at = now(), paused_until = now() + :pause WHERE id = :id")


class RateLimit(NamedTuple):
    """At most `requests` in any period of `seconds`, and `at_once` of them open together."""

    requests: int
    seconds: float
    at_once: int


class Pacer:
    def __init__(self, database: Database, timeout_seconds: float) -> None:
        self._database = database
        self._timeout = timedelta(seconds=timeout_seconds)
        self._waiting: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def request(self, endpoint: str, limit: RateLimit) -> AsyncIterator[None]:
        """Wait until the limit allows a request, and count the body as one.

        If the body raises RetryableError with a short Retry-After, every replica waits for that long.
        """
        request_id, pause = new_id(), 0.0
        # Within a process, requests start in order, and only the first in line asks the database.
        async with self._waiting.setdefault(endpoint, asyncio.Lock()):
            while not await self._try_to_start(request_id, endpoint, limit):  # noqa: ASYNC110  # other replicas end it
                await asyncio.sleep(_POLL_SECONDS)
        try:
            yield
        except RetryableError as error:
            if error.retry_after and error.retry_after <= MAX_PAUSE_SECONDS:
                pause = error.retry_after
            raise
        finally:
            await self._database.rows(_END, {"id": request_id, "pause": timedelta(seconds=pause)})

    async def _try_to_start(self, request_id: str, endpoint: str, limit: RateLimit) -> bool:
        values = {"id": request_id, "endpoint": endpoint, "timeout": self._timeout}
        values |= {"period": timedelta(seconds=limit.seconds)}
        async with self._database.transaction() as connection:
            await connection.execute(_LOCK, {"endpoint": endpoint})
            started = await connection.execute(_START, {**values, "requests": limit.requests, "at_once": limit.at_once})
            return started.first() is not None
