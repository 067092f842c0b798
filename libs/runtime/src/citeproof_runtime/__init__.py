"""The stage runner, outbox, tables, auth and telemetry that every service shares."""
