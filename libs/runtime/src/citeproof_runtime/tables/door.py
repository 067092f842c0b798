"""What admission decides by. Owned by admission."""

from sqlalchemy import Boolean, Column, DateTime, ForeignKey, Integer, Table, Text

from citeproof_runtime.tables import metadata, tenant_id

# A caller's own key is never freed. Several keys may name one run, since the derived key can make them duplicates.
idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    tenant_id(primary_key=True),
    Column("key", Text, primary_key=True),
    Column("request_sha256", Text, nullable=False),
    Column("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, index=True),
)

request_counts = Table(
    "request_counts",
    metadata,
    Column("key_id", Text, ForeignKey("api_keys.id", ondelete="CASCADE"), primary_key=True),
    Column("minute", DateTime(timezone=True), nullable=False),
    Column("requests", Integer, nullable=False),
)

switches = Table(
    "switches",
    metadata,
    Column("name", Text, primary_key=True),
    Column("enabled", Boolean, nullable=False),
)
