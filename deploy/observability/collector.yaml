receivers:
  otlp:
    protocols:
      http:
        endpoint: 0.0.0.0:4318

processors:
  batch:

exporters:
  otlphttp:
    endpoint: http://jaeger:4318
  prometheus:
    endpoint: 0.0.0.0:8889
    # A replica that has died would otherwise count as ready for five minutes.
    metric_expiration: 90s

service:
  pipelines:
    traces: {receivers: [otlp], processors: [batch], exporters: [otlphttp]}
    metrics: {receivers: [otlp], processors: [batch], exporters: [prometheus]}
