"""Send the webhook deliveries that are due, and schedule their retries."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import Row, text, update

from citeproof_contracts.webhooks import DeliveryStatus
from citeproof_publish.tables import deliveries, webhooks
from citeproof_publish.webhooks.client import ATTEMPT_SECONDS, AttemptResult, WebhookClient
from citeproof_runtime import telemetry
from citeproof_runtime.resources import Resources

RETRY_DELAYS = (
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (1, 5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
)
_LEASE = timedelta(seconds=4 * ATTEMPT_SECONDS)
_POLL_SECONDS = 1
_CONCURRENCY, _CONCURRENCY_PER_WEBHOOK = 100, 4

# Lease a few deliveries for each idle webhook, so that a slow endpoint delays only its own.
_LEASE_DUE = text("""
WITH due AS (
    SELECT d.webhook_id, d.event_id, w.url, w.secret
    FROM publish.webhooks w, LATERAL (
        SELECT webhook_id, event_id, next_at FROM publish.webhook_deliveries
        WHERE webhook_id = w.webhook_id AND next_at <= :now
        ORDER BY next_at LIMIT :each FOR UPDATE SKIP LOCKED
    ) d
    WHERE w.webhook_id <> ALL(:busy)
      AND w.webhook_id IN (SELECT webhook_id FROM publish.webhook_deliveries WHERE next_at <= :now)
    ORDER BY d.next_at LIMIT :room
)
UPDATE publish.webhook_deliveries d SET next_at = :leased_until, attempts = attempts + 1 FROM due
WHERE (d.webhook_id, d.event_id) = (due.webhook_id, due.event_id)
RETURNING d.webhook_id, d.event_id, d.body, d.attempts, due.url, due.secret
""")


class WebhookSender:
    def __init__(self, resources: Resources, client: WebhookClient) -> None:
        self._database, self._clock, self._client = resources.database, resources.clock, client
        self._woken = asyncio.Event()
        self._in_flight: dict[asyncio.Task[None], str] = {}

    def wake(self) -> None:
        self._woken.set()

    async def send_due(self) -> None:
        """Wait until there may be work, then lease the due deliveries and start sending them."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._woken.wait(), _POLL_SECONDS)
        self._woken.clear()
        now, busy = self._clock(), list(set(self._in_flight.values()))
        limits = {"each": _CONCURRENCY_PER_WEBHOOK, "room": _CONCURRENCY - len(self._in_flight)}
        for row in await self._database.rows(
            _LEASE_DUE, {"now": now, "leased_until": now + _LEASE, "busy": busy, **limits}
        ):
            task = asyncio.create_task(self._attempt(row))
            self._in_flight[task] = row.webhook_id
            task.add_done_callback(self._finished)

    async def close(self) -> None:
        """Cancel the attempts in progress. Each is tried again when its lease ends."""
        for task in self._in_flight:
            task.cancel()
        await asyncio.gather(*self._in_flight, return_exceptions=True)

    def _finished(self, task: asyncio.Task[None]) -> None:
        del self._in_flight[task]
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            telemetry.report_error("a webhook's attempt was not recorded", error)
        self.wake()

    async def _attempt(self, row: Row[Any]) -> None:
        outcome = await self._client.post(row.url, row.secret, row.event_id, row.body, self._clock())
        pending = update(deliveries).where(deliveries.c.webhook_id == row.webhook_id, deliveries.c.next_at.is_not(None))
        async with self._database.transaction() as connection:
            if outcome.gone:
                disabling = update(webhooks).where(webhooks.c.webhook_id == row.webhook_id)
                await connection.execute(disabling.values(disabled_at=self._clock()))
                await connection.execute(
                    pending.values(status=DeliveryStatus.FAILED, next_at=None, outcome=outcome.description)
                )
            else:
                recording = pending.where(deliveries.c.event_id == row.event_id).values(outcome=outcome.description)
                await connection.execute(recording.values(self._next_state(outcome, row.attempts)))

    def _next_state(self, outcome: AttemptResult, attempts: int) -> dict[str, object]:
        if outcome.delivered or attempts > len(RETRY_DELAYS):
            return {"status": DeliveryStatus.DELIVERED if outcome.delivered else DeliveryStatus.FAILED, "next_at": None}
        return {"next_at": self._clock() + max(RETRY_DELAYS[attempts - 1], outcome.delay)}
