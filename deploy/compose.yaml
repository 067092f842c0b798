# make compose-up. The API is on port 8000, Grafana on 3000 and Jaeger on 16686, each on loopback only.
# Passwords come from .env (deploy/secrets.sh), and your own settings and provider keys from settings.env.
name: citeproof

x-environment: &environment
  CITEPROOF_DATABASE_URL: ${CITEPROOF_DATABASE_URL:?run deploy/secrets.sh deploy/.env}
  CITEPROOF_BROKER_URL: ${CITEPROOF_BROKER_URL:?run deploy/secrets.sh deploy/.env}
  CITEPROOF_DATABASE_SWITCH_ROLE: "true"
  OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
  OTEL_METRIC_EXPORT_INTERVAL: "15000"

x-container: &container
  environment: *environment
  env_file: [{path: settings.env, required: false}]
  # In a container, `localhost` is the container itself. This name reaches a model server on the host.
  extra_hosts: ["host.docker.internal:host-gateway"]
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *container
  restart: unless-stopped
  stop_grace_period: 65s
  depends_on:
    migrate: {condition: service_completed_successfully}
    nats: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]
    interval: 30s
    start_period: 2m

x-service-with-models: &service-with-models
  <<: *service
  volumes: ["models:/cache:ro"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    models: {condition: service_completed_successfully}
    nats: {condition: service_healthy}

services:
  admission:
    <<: *service
    build: {context: .., args: {SERVICE: admission}}
  gather:
    <<: *service-with-models
    build: {context: .., args: {SERVICE: gather}}
  verify:
    <<: *service-with-models
    build: {context: .., args: {SERVICE: verify}}
  synthesize:
    <<: *service-with-models
    build: {context: .., args: {SERVICE: synthesize}}
  publish:
    <<: *service
    build: {context: .., args: {SERVICE: publish}}

  migrate:
    <<: *container
    # The command's image holds all five services, and so all their migrations.
    build: {context: .., args: {SERVICE: cli}}
    command: [python, -m, citeproof_runtime.migrations]
    depends_on:
      postgres: {condition: service_healthy}
  models:
    <<: *container
    build: {context: .., args: {SERVICE: verify}}
    command: [python, -m, citeproof_models.local]
    # The downloads are too large for a /tmp in memory, and go with the container.
    read_only: false
    tmpfs: []
    volumes: ["models:/cache"]
  # docker compose run --rm citeproof admin tenants add acme
  citeproof:
    <<: *container
    profiles: [tools]
    build: {context: .., args: {SERVICE: cli}}
    entrypoint: [citeproof]
    volumes: ["models:/cache:ro"]

  proxy:
    image: nginxinc/nginx-unprivileged:1.28-alpine
    restart: unless-stopped
    ports: ["127.0.0.1:8000:8080"]
    volumes: ["./compose/proxy.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on:
      admission: {condition: service_healthy}
      gather: {condition: service_healthy}
      publish: {condition: service_healthy}

  postgres:
    image: postgres:17
    restart: unless-stopped
    # A failed statement's values may be a user's text, so they stay out of the log.
    command: [-c, max_connections=200, -c, jit=off, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: citeproof
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/secrets.sh deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=citeproof]
      interval: 5s
      start_period: 1m
  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: [nats-server, --config, /etc/nats/nats.conf]
    env_file: [{path: .env, required: false}]
    ports: ["127.0.0.1:4222:4222"]
    volumes:
      - nats:/data
      - ./k8s/backends/nats.conf:/etc/nats/nats.conf:ro
      - ./k8s/backends/accounts.conf:/etc/nats/accounts.conf:ro
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 5s

  collector:
    image: otel/opentelemetry-collector-contrib:0.136.0
    restart: unless-stopped
    volumes: ["./observability/collector.yaml:/etc/otelcol-contrib/config.yaml:ro"]
  jaeger:
    image: jaegertracing/jaeger:2.10.0
    restart: unless-stopped
    ports: ["127.0.0.1:16686:16686"]
  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - prometheus:/prometheus
      - ./observability/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./observability/alerts.yaml:/etc/prometheus/alerts.yaml:ro
  grafana:
    image: grafana/grafana:12.2.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/secrets.sh deploy/.env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./observability/grafana/datasources.yaml:/etc/grafana/provisioning/datasources/citeproof.yaml:ro
      - ./observability/grafana/providers.yaml:/etc/grafana/provisioning/dashboards/citeproof.yaml:ro
      - ./observability/grafana/dashboards:/etc/grafana/dashboards:ro

volumes:
  models:
  nats:
  postgres:
  prometheus:
