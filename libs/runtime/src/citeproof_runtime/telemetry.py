"""Traces and JSON logs. Neither ever holds a question or a document's text."""

import logging
import os
import sys
import traceback
from collections.abc import MutableMapping
from contextlib import AbstractContextManager
from typing import Any

import structlog
from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from opentelemetry.util.types import Attributes

_PROPAGATOR = TraceContextTextMapPropagator()
_tracer = trace.get_tracer("citeproof")
log = structlog.get_logger()


def configure(service: str, log_level: str) -> None:
    name = os.environ.get("OTEL_SERVICE_NAME", service)
    provider = TracerProvider(resource=Resource.create({"service.name": name}))
    if os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"):
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
    _configure_logs(name, log_level)


def span(
    name: str,
    attributes: Attributes = None,
    *,
    parent: str | None = None,
    kind: trace.SpanKind = trace.SpanKind.INTERNAL,
) -> AbstractContextManager[trace.Span]:
    """A span under the given `traceparent`, or else under the current one. An exception's text is not recorded."""
    context = _PROPAGATOR.extract({"traceparent": parent}) if parent else None
    return _tracer.start_as_current_span(
        name, context, kind, attributes, record_exception=False, set_status_on_exception=False
    )


def traceparent() -> str | None:
    carrier: dict[str, str] = {}
    _PROPAGATOR.inject(carrier)
    return carrier.get("traceparent")


def report(event: str, error: BaseException, **fields: object) -> None:
    """Log an error, and mark the current span with it."""
    current = trace.get_current_span()
    current.set_status(trace.StatusCode.ERROR)
    current.set_attribute("error.type", type(error).__name__)
    log.error(event, exc_info=error, **fields)


def _configure_logs(service: str, level: str) -> None:
    def stamp(_logger: object, _method: str, entry: MutableMapping[str, Any]) -> MutableMapping[str, Any]:
        entry["service"] = service
        if (context := trace.get_current_span().get_span_context()).is_valid:
            entry["trace_id"] = trace.format_trace_id(context.trace_id)
        if raised := entry.pop("exc_info", None):
            # An exception's message may quote its input, so only its type and frames are logged.
            error = raised[1] if isinstance(raised, tuple) else raised
            entry["error"] = type(error).__name__
            entry["frames"] = [f"{f.filename}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)]
        return entry

    shared: list[Any] = [structlog.processors.add_log_level, structlog.processors.TimeStamper("iso"), stamp]
    render = structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[*shared, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
