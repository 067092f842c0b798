"""A store's exports, measurements, decisions and proposals. Gather owns the measurements, admission the rest."""

from sqlalchemy import Column, Date, Index, Integer, LargeBinary, Table, Text, text
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_runtime.tables import metadata, moment, stamp, tenant_id

customer_keys = Table(
    "customer_keys",
    metadata,
    tenant_id(primary_key=True),
    Column("key", LargeBinary, nullable=False),
)

exports = Table(
    "exports",
    metadata,
    tenant_id(primary_key=True),
    Column("export_id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("rows", Integer, nullable=False),
    Column("first_day", Date),
    Column("last_day", Date),
    Column("content", LargeBinary, nullable=False),
    stamp("received_at"),
)

# The latest signals and offers of the store or a competitor, from each thing that was measured.
measurements = Table(
    "measurements",
    metadata,
    tenant_id(primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("measured", Text, nullable=False),
    stamp("measured_at"),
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
    stamp("decided_at"),
)

proposals = Table(
    "proposals",
    metadata,
    Column("proposal_id", Text, primary_key=True),
    tenant_id(),
    Column("run_id", Text, nullable=False),
    Column("item_ref", Text, nullable=False),
    Column("evidence_hash", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("requested_by", Text, nullable=False),
    stamp("created_at"),
    Column("decided_by", Text),
    moment("decided_at"),
    Column("reason", Text),
    Index(None, "tenant_id", "proposal_id"),
    Index("proposals_open_idx", "tenant_id", "evidence_hash", unique=True, postgresql_where=text("decided_at IS NULL")),
)
