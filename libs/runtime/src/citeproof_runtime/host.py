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
from citeproof_runtime.service import ServiceFactory
from citeproof_runtime.settings import Settings, describe_settings_error
from citeproof_runtime.workers import Workers

_CLOSE_SECONDS = 3
_GC_THRESHOLD = 50_000


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the host: uvicorn would re-raise them on exit, before the consumers have drained."""
        yield


class Host:
    """The HTTP server and background workers of one or more services."""

    def __init__(self, resources: Resources, builds: Sequence[ServiceFactory]) -> None:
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
        """Serve until `stop` is called, or SIGTERM or SIGINT arrives."""
        async with self.workers.running():
            for signum in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(signum, self.stop)
            # By default the garbage collector takes a fifth of a busy service's time, mostly scanning imported modules.
            gc.freeze()
            gc.set_threshold(_GC_THRESHOLD)
            self.started.set()
            await self._server.serve([listener] if listener else None)

    def stop(self) -> None:
        self._stopping.set()
        self._server.should_exit = True


def run_service(name: str, build: ServiceFactory) -> None:
    """Run one service in this process. Each service's entry point calls this."""
    try:
        settings = Settings()
        telemetry.configure(f"citeproof-{name}", settings.log_level)
        resources = Resources.of(settings)
        host = Host(resources, [build])
    except ValidationError as error:
        print(describe_settings_error(error), file=sys.stderr)
        sys.exit(2)
    telemetry.log.info("starting", port=settings.port)

    async def serve() -> None:
        await schema.wait_until_migrated(resources.for_service(name).database, name)
        await host.serve()

    uvloop.run(serve())
