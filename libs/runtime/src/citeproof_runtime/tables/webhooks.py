"""Webhooks and their deliveries. Owned by publish."""

from sqlalchemy import ARRAY, Column, ForeignKey, Index, Integer, Table, Text, text

from citeproof_runtime.tables import SECRET, inserted_timestamp, metadata, nullable_timestamp, tenant_id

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
