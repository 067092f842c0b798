"""Admission's tables."""

from pathlib import Path

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_runtime.columns import SECRET, inserted_timestamp, nullable_timestamp
from citeproof_runtime.schema import Schema
from citeproof_runtime.tables import runs, tenant_id

SCHEMA = Schema("admission", Path(__file__).parent / "migrations")
metadata = SCHEMA.metadata

# A plan's limits, as the fields of `plans.Limits`. A tenant's own limits override them.
plans = Table(
    "plans",
    metadata,
    Column("name", Text, primary_key=True),
    Column("limits", JSONB, nullable=False),
)

switches = Table(
    "switches",
    metadata,
    Column("name", Text, primary_key=True),
    Column("enabled", Boolean, nullable=False),
)

# Files as they arrived. The bytes and the password are dropped once gather has read them.
uploads = Table(
    "uploads",
    metadata,
    Column("id", Text, primary_key=True),
    tenant_id(),
    Column("user_id", Text),
    Column("name", Text, nullable=False),
    # What makes two uploads versions of one file, such as its absolute path.
    Column("identity", Text, nullable=False),
    # Whether it replaces the file of that identity. Null: only if it reads like a new version of it.
    Column("replaces", Boolean, server_default="true"),
    # Null for a run's own source.
    Column("collection", Text),
    # Set in place of content, for a page that gather is to fetch.
    Column("url", Text),
    Column("content", LargeBinary),
    Column("password", Text, info=SECRET),
    Column("sha256", Text, nullable=False),
    inserted_timestamp("created_at"),
    Column("size", Integer, nullable=False, server_default="0"),
    # When its sender began this file, or the series of files that it is part of.
    nullable_timestamp("begun_at"),
    inserted_timestamp("queued_at"),
    nullable_timestamp("read_at"),
    Index("uploads_unread_idx", "queued_at", postgresql_where=text("read_at IS NULL")),
)

# The bytes of an upload that is too large for its `content`. They are stored as they arrive, before its row is.
upload_pieces = Table(
    "upload_pieces",
    metadata,
    Column("upload_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    tenant_id(),
    Column("content", LargeBinary, nullable=False),
    inserted_timestamp("created_at"),
)

# Who waits for a run that a second request was given, and with how many requests. An event's user is "".
run_callers = Table(
    "run_callers",
    metadata,
    Column("run_id", Text, ForeignKey(runs.c.id, ondelete="CASCADE"), primary_key=True),
    Column("user_id", Text, primary_key=True),
    Column("requests", Integer, nullable=False),
)

customer_keys = Table(
    "customer_keys",
    metadata,
    tenant_id(primary_key=True),
    Column("key", LargeBinary, nullable=False, info=SECRET),
)

exports = Table(
    "exports",
    metadata,
    tenant_id(primary_key=True),
    Column("export_id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("rows", Integer, nullable=False),
    Column("name", Text, nullable=False, server_default=""),
    Column("first_day", Date),
    Column("last_day", Date),
    Column("content", LargeBinary, nullable=False),
    inserted_timestamp("received_at"),
)

decisions = Table(
    "decisions",
    metadata,
    tenant_id(primary_key=True),
    Column("evidence_hash", Text, primary_key=True),
    Column("quadrant", Text, nullable=False),
    Column("basis", JSONB, nullable=False),
    Column("choice", Text, nullable=False),
    Column("reason", Text),
    Column("run_id", Text, nullable=False),
    Column("user_id", Text),
    inserted_timestamp("decided_at"),
)

proposals = Table(
    "proposals",
    metadata,
    Column("proposal_id", Text, primary_key=True),
    tenant_id(),
    Column("run_id", Text, nullable=False),
    Column("item_ref", Text, nullable=False),
    Column("evidence_hash", Text, nullable=False),
    Column("store", Text, nullable=False, server_default=""),
    Column("finding", Text, nullable=False, server_default=""),
    Column("action", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("requested_by", Text, nullable=False),
    inserted_timestamp("created_at"),
    Column("decided_by", Text),
    nullable_timestamp("decided_at"),
    Column("reason", Text),
    Index(None, "tenant_id", "proposal_id"),
    Index(
        "proposals_open_idx",
        "tenant_id",
        "evidence_hash",
        text("md5(action)"),
        unique=True,
        postgresql_where=text("decided_at IS NULL"),
    ),
)

schedules = Table(
    "schedules",
    metadata,
    Column("schedule_id", Text, primary_key=True),
    tenant_id(),
    Column("user_id", Text),
    Column("title", Text, nullable=False),
    Column("cron", Text, nullable=False),
    Column("timezone", Text, nullable=False),
    # JSON that only pydantic reads: JSONB cannot hold every string that a request can.
    Column("run", Text, nullable=False),
    Column("paused", Boolean, nullable=False, server_default="false"),
    # The slot to be run next, and when to try it: later than the slot after a refusal.
    inserted_timestamp("slot"),
    inserted_timestamp("next_at"),
    Column("last_run_id", Text),
    # Whether the last run's outcome is yet to be counted in `failures`.
    Column("awaited", Boolean, nullable=False, server_default="false"),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("error", JSONB(none_as_null=True)),
    inserted_timestamp("created_at"),
    Index(None, "tenant_id"),
    Index(None, "next_at"),
)
