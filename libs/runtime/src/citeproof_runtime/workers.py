"""Runs the services' message consumers and periodic tasks."""

import asyncio
import random
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from nats.errors import Error as NatsError
from sqlalchemy import select

from citeproof_runtime import metrics, telemetry
from citeproof_runtime.database import is_outage, outage_error
from citeproof_runtime.failures import redacted
from citeproof_runtime.messaging.streams import provision_streams
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import PeriodicTask, Service
from citeproof_runtime.tables import runs

_PROBE_SECONDS = 2
_PROVISION_ATTEMPTS = 20


class Workers:
    def __init__(self, resources: Resources, services: Sequence[Service]) -> None:
        self._resources = resources
        self._services = services
        self._checking: asyncio.Task[list[str]] | None = None
        settings = resources.settings
        interval = settings.lease_seconds / 3
        # Any service's role will do for the outbox and the readiness probe.
        first = resources.for_service(services[0].name)
        self._database = first.database
        self._periodic_tasks = [PeriodicTask(interval, first.outbox.relay)]
        self.consumers = [consumer for service in services for consumer in service.events.consumers]
        for service in services:
            resources.broker.include_router(service.events)
            self._periodic_tasks += service.periodic_tasks
        self._periodic_tasks += [PeriodicTask(interval, do) for c in self.consumers for do in (c.keep_alive, c.watch)]
        if telemetry.is_exporting("METRICS"):
            self._periodic_tasks.append(PeriodicTask(metrics.SAMPLE_SECONDS, self._sample))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        broker = self._resources.broker
        connection = await broker.connect()
        await self._provision()
        await broker.start()
        running = [asyncio.create_task(_repeat(task)) for task in self._periodic_tasks]
        try:
            yield
        finally:
            await asyncio.gather(*(consumer.drain() for consumer in self.consumers))
            # Python 3.11's wait_for can swallow a cancellation, so it is repeated until it takes effect.
            while unfinished := [task for task in running if task.cancel()]:
                await asyncio.wait(unfinished, timeout=_PROBE_SECONDS / 10)
            await asyncio.gather(*(close() for service in self._services for close in service.closers))
            # The broker may be unreachable, and then there is nothing to flush to.
            for close in (broker.stop, connection.close):
                with suppress(NatsError, OSError):
                    await close()
            await self._resources.close_databases()

    async def faults(self) -> list[str]:
        """Return the names of the dependencies and consumers that keep this process from being ready."""
        faults = [f"consumer {c.subscription.durable}" for c in self.consumers if not c.healthy]
        if not self._resources.broker.connection.is_connected:
            faults.append("broker")
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self._database.row(select(runs.c.id).limit(0))
        except Exception:
            faults.append("database")
        # A check may outlast its probe, and the next probe must not start the same work beside it.
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._run_checks())
        return faults + await asyncio.shield(self._checking)

    async def _run_checks(self) -> list[str]:
        checks = dict.fromkeys(check for service in self._services for check in service.checks)
        return [fault for check in checks for fault in await check()]

    async def _provision(self) -> None:
        """Create the streams and consumers. A cluster may be electing a leader, or making them for another process."""
        settings, jetstream = self._resources.settings, self._resources.broker.connection.jetstream()
        for attempt in range(1, _PROVISION_ATTEMPTS + 1):
            try:
                await provision_streams(jetstream, settings.broker_replicas)
                for consumer in self.consumers:
                    await consumer.provision()
                return
            except NatsError as error:
                if attempt == _PROVISION_ATTEMPTS:
                    raise
                telemetry.log.warning("waiting for JetStream", cause=redacted(error))
                await asyncio.sleep(random.uniform(0, _PROBE_SECONDS))

    async def _sample(self) -> None:
        metrics.READY.set(dict.fromkeys((service.name for service in self._services), int(not await self.faults())))


async def _repeat(task: PeriodicTask) -> None:
    while True:
        try:
            await task.do()
        except Exception as error:
            if is_outage(error):
                telemetry.log.warning("database unavailable", cause=outage_error(error).message)
            else:
                telemetry.report_error("periodic task failed", error)
        await asyncio.sleep(task.every_seconds)
