"""Checks that the API and the telemetry collector answer over HTTP."""

from collections.abc import Iterator
from os import environ

import httpx
from opentelemetry.util.re import parse_env_headers

from citeproof_cli.diagnosis.diagnostics import Diagnostic, fault, ok, warning
from citeproof_client import Client
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.routes import service_for
from citeproof_runtime import telemetry
from citeproof_runtime.failures import redacted

# One cheap request for each service. Only the right service knows its route, and any role may call it.
_PROBES = ("/v1/usage", "/v1/collections", "/v1/me")
_TIMEOUT_SECONDS = 5


def api(url: str, api_key: str) -> Iterator[Diagnostic]:
    try:
        client = Client(url, api_key)
    except CiteproofError as error:
        yield fault("API", error.message)
        return
    with client:
        for path in _PROBES:
            try:
                client.request("GET", path, timeout=_TIMEOUT_SECONDS)
                yield ok("API", f"{service_for(path)} answers")
            except CiteproofError as error:
                if error.code == Code.UNAUTHENTICATED:
                    yield fault("API", f"CITEPROOF_API_KEY: {error.message}")
                    return
                cause = "another service answered; check the ingress" if error.code == Code.NOT_FOUND else error.message
                yield fault("API", f"{path} does not reach {service_for(path)}: {cause}")


def collector() -> Iterator[Diagnostic]:
    for signal in filter(telemetry.export_requested, telemetry.SIGNALS):
        what = signal.lower()
        own, common = (environ.get(f"OTEL_EXPORTER_OTLP_{part}ENDPOINT", "") for part in (f"{signal}_", ""))
        url = own or f"{common.rstrip('/')}/v1/{what}"
        if (telemetry.otlp_setting(signal, "PROTOCOL") or telemetry.PROTOCOL) != telemetry.PROTOCOL:
            yield warning("telemetry", f"{what} are sent as {telemetry.PROTOCOL}, whatever protocol is named")
        headers = parse_env_headers(telemetry.otlp_setting(signal, "HEADERS") or "", liberal=True)
        try:
            # An empty body is a valid export of nothing.
            sent = httpx.post(
                url, headers={**headers, "Content-Type": "application/x-protobuf"}, timeout=_TIMEOUT_SECONDS
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            yield fault("telemetry", redacted(f"{url} does not accept {what} over HTTP: {error}"))
        else:
            yield (ok if sent.is_success else fault)("telemetry", redacted(f"{url} answers HTTP {sent.status_code}"))
