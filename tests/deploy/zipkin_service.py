"""A real service that sends its spans in Zipkin's format: `python -m tests.deploy.zipkin_service SERVICE`.

The Jaeger that conda-forge has is older than its OTLP receiver.
"""

import sys

from opentelemetry.exporter.otlp.proto.http import trace_exporter
from opentelemetry.exporter.zipkin.json import ZipkinExporter

from citeproof_cli.services import import_bootstrap

if __name__ == "__main__":
    trace_exporter.OTLPSpanExporter = ZipkinExporter
    import_bootstrap(sys.argv[1]).main()
