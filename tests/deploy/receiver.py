"""An OTLP/HTTP receiver on loopback, which decodes with OpenTelemetry's own protobuf definitions."""

import re
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


class Span(NamedTuple):
    name: str
    trace_id: str
    id: str
    parent_id: str
    resource: dict
    attributes: dict


def _attributes(holder):
    return {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in holder.attributes}


def _prometheus(name):
    return re.sub(r"\W", "_", name)


def _series(metric):
    """Each of its values under the name that OpenTelemetry's rules for Prometheus give it."""
    name = _prometheus(metric.name) + {"s": "_seconds"}.get(metric.unit, "")
    assert metric.unit == "s" or metric.unit.startswith("{"), f"{metric.unit} would change the name"
    kind = metric.WhichOneof("data")
    for point in getattr(metric, kind).data_points:
        labels = {_prometheus(key): str(value) for key, value in _attributes(point).items()}
        if kind == "histogram":
            yield f"{name}_count", labels, point.count
            yield f"{name}_sum", labels, point.sum
            yield f"{name}_bucket", {**labels, "le": "+Inf"}, point.count
        else:
            counter = kind == "sum" and metric.sum.is_monotonic
            yield f"{name}_total" if counter else name, labels, getattr(point, point.WhichOneof("value"))


class Receiver:
    def __enter__(self):
        self.received = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.received = self.received
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _decoded(self, path, shape):
        return [shape.FromString(body) for sent_to, body in list(self.received) if sent_to == path]

    def spans(self):
        return [
            Span(
                s.name,
                s.trace_id.hex(),
                s.span_id.hex(),
                s.parent_span_id.hex(),
                _attributes(of.resource),
                _attributes(s),
            )
            for request in self._decoded("/v1/traces", ExportTraceServiceRequest)
            for of in request.resource_spans
            for scope in of.scope_spans
            for s in scope.spans
        ]

    def series(self):
        """By name: the labels and the last value of each."""
        last = defaultdict(dict)
        for request in self._decoded("/v1/metrics", ExportMetricsServiceRequest):
            for of in request.resource_metrics:
                job = _attributes(of.resource)["service.name"]
                for metric in (metric for scope in of.scope_metrics for metric in scope.metrics):
                    for name, labels, value in _series(metric):
                        last[name][frozenset({**labels, "job": job}.items())] = value
        return {name: [(dict(labels), value) for labels, value in values.items()] for name, values in last.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        known = self.path in ("/v1/traces", "/v1/metrics")
        self.server.received.append((self.path, body))
        self.send_response(200 if known else 404)
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass
