"""The model gateway's tables: paid calls, and hosted models' labels."""

from pathlib import Path

from sqlalchemy import (
    Column,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    text,
)

from citeproof_contracts.services import MODEL_SERVICES
from citeproof_runtime.columns import inserted_timestamp, money
from citeproof_runtime.schema import Schema, grants
from citeproof_runtime.tables import runs, tenant_id

SCHEMA = Schema("models", Path(__file__).parent / "migrations")
metadata = SCHEMA.metadata

# One row for each time that a call was sent. Until its outcome is known, `cost_usd` and `searches` are estimates.
calls = Table(
    "calls",
    metadata,
    Column("id", Text, primary_key=True),
    tenant_id(),
    Column("run_id", Text, ForeignKey(runs.c.id, ondelete="CASCADE"), nullable=False),
    # A hash of the request, by which a redelivered stage finds the reply.
    Column("key", Text, nullable=False),
    Column("provider", Text, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("model", Text),
    Column("outcome", Text, nullable=False, server_default="unknown"),
    money("estimate_usd"),
    money("cost_usd"),
    Column("input_tokens", Integer, nullable=False, server_default="0"),
    Column("output_tokens", Integer, nullable=False, server_default="0"),
    Column("searches", Integer, nullable=False, server_default="0"),
    Column("reply", Text),
    inserted_timestamp("created_at"),
    Index(None, "run_id", "key"),
    Index("calls_unpurged_idx", "created_at", postgresql_where=text("reply IS NOT NULL")),
    info=grants(("SELECT, INSERT, UPDATE", MODEL_SERVICES)),
)

labels = Table(
    "labels",
    metadata,
    tenant_id(primary_key=True),
    # A hash of the model, its instructions, the statement and the passage.
    Column("key", Text, primary_key=True),
    Column("reading", Text, nullable=False),
    inserted_timestamp("created_at"),
    Index(None, "created_at"),
    info=grants(("SELECT, INSERT, DELETE", MODEL_SERVICES)),
)
