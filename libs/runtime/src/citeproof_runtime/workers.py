"""Runs the services' message consumers and periodic tasks."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from nats.errors import Error as NatsError
from sqlalchemy import select

from citeproof_contracts.events import StageQueued
from citeproof_runtime import metrics, telemetry
from citeproof_runtime.database import is_outage
from citeproof_runtime.messaging.consumer import Consumer
from citeproof_runtime.messaging.streams import provision_streams
from citeproof_runtime.messaging.subscriptions import subscribe_to
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import PeriodicTask, Service
from citeproof_runtime.stages.runner import StageRunner
from citeproof_runtime.tables import runs

_PROBE_SECONDS = 2


class Workers:
    def __init__(self, resources: Resources, services: Sequence[Service]) -> None:
        self._resources = resources
        self._services = services
        settings = resources.settings
        interval = settings.lease_seconds / 3
        # Any service's role will do for the outbox and the readiness probe.
        first = resources.for_service(services[0].name)
        self._database = first.database
        self._periodic_tasks = [PeriodicTask(interval, first.outbox.relay)]
        self.consumers: list[Consumer] = []
        for service in services:
            own = resources.for_service(service.name)
            self._periodic_tasks += service.periodic_tasks
            subscriptions = list(service.subscriptions)
            if service.stages:
                runner = StageRunner(own, service.stages, service.reports)
                self._periodic_tasks.append(PeriodicTask(interval, runner.renew))
                subscriptions.append(
                    subscribe_to(
                        service.name,
                        StageQueued,
                        runner.handle,
                        concurrency=settings.concurrency,
                        republish=runner.republish,
                    )
                )
            self.consumers += [Consumer(each, settings, own.broker, own.database) for each in subscriptions]
        self._periodic_tasks += [PeriodicTask(interval, do) for c in self.consumers for do in (c.keep_alive, c.watch)]
        if telemetry.is_exporting("METRICS"):
            self._periodic_tasks.append(PeriodicTask(metrics.SAMPLE_SECONDS, self._sample))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        broker = self._resources.broker
        connection = await broker.connect()
        await provision_streams(connection.jetstream(), self._resources.settings.broker_replicas)
        await asyncio.gather(*(consumer.provision() for consumer in self.consumers))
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
        return faults

    async def _sample(self) -> None:
        metrics.READY.set(dict.fromkeys((service.name for service in self._services), int(not await self.faults())))


async def _repeat(task: PeriodicTask) -> None:
    while True:
        try:
            await task.do()
        except Exception as error:
            if is_outage(error):
                telemetry.log.warning("database unreachable")
            else:
                telemetry.report_error("periodic task failed", error)
        await asyncio.sleep(task.every_seconds)
