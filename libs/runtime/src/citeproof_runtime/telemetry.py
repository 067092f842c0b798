"""Traces, metrics and JSON logs, set up from the standard `OTEL_*` variables. None holds a question or a document."""

import logging
import os
import sys
import traceback
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, Literal

import structlog
from opentelemetry import context, metrics, trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from opentelemetry.util.types import Attributes

from citeproof_contracts import VERSION

if TYPE_CHECKING:
    from opentelemetry.sdk.resources import Resource

Signal = Literal["TRACES", "METRICS"]

SIGNALS: tuple[Signal, ...] = ("TRACES", "METRICS")
PROTOCOL = "http/protobuf"
_PROPAGATOR = TraceContextTextMapPropagator()
_tracer = trace.get_tracer("citeproof")
_exported: set[Signal] = set()
_RENDER = structlog.processors.JSONRenderer()
log = structlog.get_logger()


def otlp_setting(signal: Signal, name: str) -> str | None:
    return os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}_{name}") or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}")


def export_requested(signal: Signal) -> bool:
    """Return whether the environment asks for this signal to be exported. That requires an endpoint."""
    disabled = os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true"
    refused = os.environ.get(f"OTEL_{signal}_EXPORTER", "").lower() == "none"
    return bool(otlp_setting(signal, "ENDPOINT")) and not disabled and not refused


def is_exporting(signal: Signal) -> bool:
    return signal in _exported


def configure(service: str, log_level: str) -> None:
    """Set up logs and exporters. With no exporter the SDK is not loaded, and spans only propagate trace context."""
    name = os.environ.get("OTEL_SERVICE_NAME") or service
    configure_logs(name, log_level)
    for signal in filter(export_requested, SIGNALS):
        if (otlp_setting(signal, "PROTOCOL") or PROTOCOL) != PROTOCOL:
            log.warning(f"OTEL_EXPORTER_OTLP_PROTOCOL is ignored: only {PROTOCOL} is supported, usually on port 4318")
        from opentelemetry.sdk.resources import Resource

        _STARTS[signal](Resource.create({"service.name": name, "service.version": VERSION}))
        _exported.add(signal)


def _export_traces(resource: "Resource") -> None:
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(resource=resource)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


def _export_metrics(resource: "Resource") -> None:
    from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader

    metrics.set_meter_provider(MeterProvider([PeriodicExportingMetricReader(OTLPMetricExporter())], resource))


_STARTS: dict[Signal, Callable[["Resource"], None]] = {"TRACES": _export_traces, "METRICS": _export_metrics}


@contextmanager
def span(
    name: str,
    attributes: Attributes = None,
    *,
    parent: str | None = None,
    kind: trace.SpanKind = trace.SpanKind.INTERNAL,
) -> Iterator[trace.Span]:
    """Start a span under the given `traceparent`, or else the current span. An exception's text is not recorded."""
    started = _tracer.start_span(
        name, _PROPAGATOR.extract({"traceparent": parent}) if parent else None, kind, attributes
    )
    # The API's own context manager nests three others, and costs as much as the span itself.
    token = context.attach(trace.set_span_in_context(started))
    try:
        yield started
    finally:
        context.detach(token)
        started.end()


def child_span(name: str, attributes: Attributes) -> AbstractContextManager[object]:
    """Start a span only inside a recorded trace, so that background work starts no traces of its own."""
    return span(name, attributes) if trace.get_current_span().is_recording() else nullcontext()


def annotate(attributes: dict[str, str]) -> None:
    trace.get_current_span().set_attributes(attributes)


def traceparent() -> str | None:
    carrier: dict[str, str] = {}
    _PROPAGATOR.inject(carrier)
    return carrier.get("traceparent")


def report_error(event: str, error: BaseException, **fields: object) -> None:
    """Log an error, and mark the current span with it."""
    current = trace.get_current_span()
    current.set_status(trace.StatusCode.ERROR)
    current.set_attribute("error.type", type(error).__name__)
    log.error(event, exc_info=error, **fields)


def configure_logs(service: str, level: str) -> None:
    """Write our logs, and libraries' warnings, to standard error as JSON."""
    shared = _log_processors(service)
    _configure_own_logs(shared, level)
    libraries = logging.StreamHandler()
    libraries.setFormatter(structlog.stdlib.ProcessorFormatter(processor=_RENDER, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


def _log_processors(service: str) -> list[Any]:
    def stamp(_logger: object, _method: str, entry: MutableMapping[str, Any]) -> MutableMapping[str, Any]:
        entry["service"] = service
        # What follows the first line of a library's message is often an exception, with its input.
        entry["event"] = str(entry["event"]).partition("\n")[0]
        if (current := trace.get_current_span().get_span_context()).is_valid:
            entry["trace_id"] = trace.format_trace_id(current.trace_id)
            entry["span_id"] = trace.format_span_id(current.span_id)
        if raised := entry.pop("exc_info", None):
            # An exception's message may quote its input, so only its type and frames are logged.
            error = raised[1] if isinstance(raised, tuple) else raised
            entry["error"] = type(error).__name__
            entry["frames"] = [f"{f.filename}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)]
        return entry

    return [structlog.processors.add_log_level, structlog.processors.TimeStamper("iso"), stamp]


def _configure_own_logs(processors: list[Any], level: str) -> None:
    structlog.configure(
        processors=[*processors, _RENDER],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )


# For a process that never calls `configure_logs`, such as an operator's command. structlog's own default prints the
# local variables of a traceback, and so documents and keys, to standard output.
_configure_own_logs(_log_processors("citeproof"), "info")
