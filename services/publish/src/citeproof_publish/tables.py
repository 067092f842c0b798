"""Publish's tables."""

from pathlib import Path

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    text,
)

from citeproof_runtime.columns import SECRET, inserted_timestamp, nullable_timestamp
from citeproof_runtime.schema import Schema
from citeproof_runtime.tables import api_keys, runs, tenant_id

SCHEMA = Schema("publish", Path(__file__).parent / "migrations")
metadata = SCHEMA.metadata

reports = Table(
    "reports",
    metadata,
    Column("run_id", Text, ForeignKey(runs.c.id, ondelete="CASCADE"), primary_key=True),
    Column("report", Text, nullable=False),
    Index("reports_documents_idx", text("publish.document_ids(report)"), postgresql_using="gin"),
)

# For each tenant, the id of the last of gather's removals whose document has been taken out of its reports.
applied_removals = Table(
    "applied_removals",
    metadata,
    tenant_id(primary_key=True),
    Column("last_id", BigInteger, nullable=False),
)

# The reports from before removals were recorded, which may hold the context of a document that is gone.
older_reports = Table(
    "older_reports",
    metadata,
    Column("run_id", Text, ForeignKey(reports.c.run_id, ondelete="CASCADE"), primary_key=True),
)

# Browsers that are signed in, and the links that sign one in.
sessions = Table(
    "sessions",
    metadata,
    Column("sha256", Text, primary_key=True, info=SECRET),
    Column("key_id", Text, ForeignKey(api_keys.c.id, ondelete="CASCADE"), nullable=False, index=True),
    # A link's token is good once, and only for starting a session.
    Column("link", Boolean, nullable=False),
    Column("expires_at", DateTime(timezone=True), nullable=False),
)

# The deployment's keys for signing bundles. The one that is not retired is current, and alone has its private half.
signing_keys = Table(
    "signing_keys",
    metadata,
    Column("key_id", Text, primary_key=True),
    Column("public_key", Text, nullable=False),
    Column("private_key", LargeBinary, info=SECRET),
    inserted_timestamp("created_at"),
    nullable_timestamp("retired_at"),
    nullable_timestamp("revoked_at"),
)

webhooks = Table(
    "webhooks",
    metadata,
    Column("webhook_id", Text, primary_key=True),
    tenant_id(),
    Column("url", Text, nullable=False),
    Column("events", ARRAY(Text), nullable=False),
    # Signing needs the secret itself, so it cannot be hashed.
    Column("secret", Text, nullable=False, info=SECRET),
    inserted_timestamp("created_at"),
    nullable_timestamp("disabled_at"),
    Column("include_private", Boolean, nullable=False, server_default="false"),
    Index(None, "tenant_id"),
)

deliveries = Table(
    "webhook_deliveries",
    metadata,
    Column("webhook_id", Text, ForeignKey("webhooks.webhook_id", ondelete="CASCADE"), primary_key=True),
    Column("event_id", Text, primary_key=True),
    Column("event", Text, nullable=False),
    # For the event that ends a run, which is delivered once even if it has to be made again.
    Column("ended_run_id", Text),
    Column("body", Text, nullable=False),
    Column("status", Text, nullable=False, server_default="pending"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("outcome", Text),
    inserted_timestamp("created_at"),
    # Null unless pending. A replica that takes a delivery moves this forward, which acts as its lease.
    nullable_timestamp("next_at"),
    Index(None, "webhook_id", "ended_run_id", unique=True),
    Index("webhook_deliveries_due_idx", "next_at", postgresql_where=text("next_at IS NOT NULL")),
)
