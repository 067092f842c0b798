"""The connection to NATS."""

from faststream.nats import NatsBroker

from citeproof_runtime.settings import Settings
from citeproof_runtime.telemetry import log


def create_broker(settings: Settings) -> NatsBroker:
    """Create the broker client, without connecting."""

    async def note(error: Exception) -> None:
        log.warning("broker unreachable", error=type(error).__name__)

    return NatsBroker(
        settings.broker_url.get_secret_value().split(","),
        max_reconnect_attempts=-1,
        reconnect_time_wait=1,
        ping_interval=20,
        error_cb=note,
        logger=None,
        apply_types=False,
    )
