"""Runs services in this process: one in a deployment, all five in the local stack."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import uvicorn
import uvloop
from fastapi import FastAPI
from pydantic import ValidationError

from citeproof_runtime import schema, telemetry
from citeproof_runtime.http.app import application
from citeproof_runtime.resources import Resources
from citeproof_runtime.service import Build
from citeproof_runtime.settings import Settings, explain
from citeproof_runtime.workers import Workers

_CLOSE_SECONDS = 3
_ALLOCATIONS_A_COLLECTION = 50_000


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again on its way out, before the consumers have drained."""
        yield


class Host:
    def __init__(self, resources: Resources, builds: Sequence[Build]) -> None:
        services = [build(resources) for build in builds]
        self.started, self._stopping = asyncio.Event(), resources.stopping
        self.workers = Workers(resources, services)
        self.app: FastAPI = application(resources, services, self.workers.faults)
        self._server = _Server(
            uvicorn.Config(
                self.app,
                host=resources.settings.host,
                port=resources.settings.port,
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=max(_CLOSE_SECONDS, int(resources.settings.drain_seconds)),
            )
        )

    async def serve(self, listener: socket.socket | None = None) -> None:
        """Until `stop`, SIGTERM or SIGINT."""
        async with self.workers.running():
            for ending in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(ending, self.stop)
            # At its default pace the collector takes a fifth of a busy service's time, mostly rereading the imports.
            gc.freeze()
            gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
            self.started.set()
            await self._server.serve([listener] if listener else None)

    def stop(self) -> None:
        self._stopping.set()
        self._server.should_exit = True


def serve_alone(name: str, build: Build) -> None:
    """A service's entry point."""
    try:
        settings = Settings()
        telemetry.configure(f"citeproof-{name}", settings.log_level)
        resources = Resources.of(settings)
        host = Host(resources, [build])
    except ValidationError as error:
        print(explain(error), file=sys.stderr)
        sys.exit(2)
    telemetry.log.info("starting", port=settings.port)

    async def serve() -> None:
        await schema.wait_for(resources.database)
        await host.serve()

    uvloop.run(serve())
