"""Checks of NATS and of the services. A service counts as running if its consumers are pulling messages."""

import asyncio
from contextlib import suppress

from nats.errors import Error as NatsError
from nats.js import JetStreamContext
from nats.js.errors import NotFoundError
from pydantic import SecretStr

from citeproof_cli.diagnosis.diagnostics import Diagnostic, fault, ok, warning
from citeproof_cli.services import SERVICES
from citeproof_runtime.failures import redacted
from citeproof_runtime.messaging.broker import create_broker
from citeproof_runtime.messaging.streams import REQUESTS, WORK
from citeproof_runtime.settings import BrokerSettings

_TIMEOUT_SECONDS = 3
# A consumer has no pending pull between two fetches, so it is sampled several times.
_SAMPLES, _PAUSE_SECONDS = 4, 0.2


async def check(url: str) -> list[Diagnostic]:
    causes: list[Exception] = []

    async def remember(error: Exception) -> None:
        causes.append(error)

    try:
        settings = BrokerSettings(broker_url=SecretStr(url))
        connection = await create_broker(settings, remember, reconnect=False).connect()
    except (NatsError, OSError, ValueError) as error:
        cause = causes[-1] if causes else error
        return [fault("broker", f"cannot connect: {redacted(cause) or type(cause).__name__}")]
    try:
        jetstream = connection.jetstream(timeout=_TIMEOUT_SECONDS)
        await jetstream.account_info()
        version = connection.connected_server_version
        return [ok("broker", f"NATS {version.major}.{version.minor} with JetStream"), *await _check_services(jetstream)]
    except NatsError:
        return [fault("broker", "JetStream does not answer: it is off, or these are not the services' credentials")]
    finally:
        await connection.close()


async def _check_services(jetstream: JetStreamContext) -> list[Diagnostic]:
    asking: set[str] = set()
    holding: set[str] = set()
    for _ in range(_SAMPLES):
        for stream in (WORK, REQUESTS):
            with suppress(NotFoundError):
                consumers = await jetstream.consumers_info(stream)
                asking |= {consumer.name.partition("-")[0] for consumer in consumers if consumer.num_waiting}
                holding |= {consumer.name.partition("-")[0] for consumer in consumers if consumer.num_ack_pending}
        if asking.issuperset(SERVICES):
            return [ok("services", "all five are taking work")]
        await asyncio.sleep(_PAUSE_SECONDS)
    return [
        warning("services", f"{name} has unacknowledged messages and is not pulling more: it is busy or has died")
        if name in holding
        else fault("services", f"{name} is not running")
        for name in SERVICES
        if name not in asking
    ]
