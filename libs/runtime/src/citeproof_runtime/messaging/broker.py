"""The connection to NATS."""

import ssl
from collections.abc import Awaitable, Callable
from urllib.parse import unquote, urlsplit

from faststream.nats import NatsBroker, NatsCredentials, NatsSecurity, NatsToken, NatsUserPassword

from citeproof_runtime.settings import BrokerSettings
from citeproof_runtime.telemetry import log


async def _log_error(error: Exception) -> None:
    log.warning("broker unreachable", error=type(error).__name__)


def create_broker(
    settings: BrokerSettings, on_error: Callable[[Exception], Awaitable[None]] = _log_error, *, reconnect: bool = True
) -> NatsBroker:
    """Create the broker client, without connecting."""
    urls = [url.strip() for url in settings.broker_url.get_secret_value().split(",")]
    servers = [urlsplit(url if "://" in url else f"nats://{url}") for url in urls]
    # The client would send a URL's password still percent-encoded, and not at all to the servers that it discovers.
    user, password = next(((each.username, each.password) for each in servers if each.username), (None, None))
    return NatsBroker(
        [each._replace(netloc=each.netloc.rpartition("@")[2]).geturl() for each in servers],
        security=_security(settings, user and unquote(user), password and unquote(password)),
        allow_reconnect=reconnect,
        max_reconnect_attempts=-1 if reconnect else 1,
        reconnect_time_wait=1 if reconnect else 0,
        ping_interval=20,
        error_cb=on_error,
        logger=None,
    )


def _security(settings: BrokerSettings, user: str | None, password: str | None) -> NatsSecurity:
    tls = None
    if settings.broker_ca_file or settings.broker_certificate_file:
        tls = ssl.create_default_context(cafile=settings.broker_ca_file)
        if settings.broker_certificate_file:
            tls.load_cert_chain(settings.broker_certificate_file, settings.broker_key_file)
    if settings.broker_credentials_file:
        return NatsCredentials.from_file(settings.broker_credentials_file, ssl_context=tls)
    if user and password is not None:
        return NatsUserPassword(user, password, ssl_context=tls)
    return NatsToken(user, ssl_context=tls) if user else NatsSecurity(ssl_context=tls)
