"""Market intelligence and schedules. Gather owns the catalogues and ranks, admission the rest."""

from sqlalchemy import Boolean, Column, Date, Index, Integer, LargeBinary, Numeric, Table, Text, text
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_runtime.tables import SECRET, inserted_timestamp, metadata, nullable_timestamp, tenant_id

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
    Column("first_day", Date),
    Column("last_day", Date),
    Column("content", LargeBinary, nullable=False),
    inserted_timestamp("received_at"),
)

# A competitor's offers, as its last X-Ray saw them.
catalogues = Table(
    "catalogues",
    metadata,
    tenant_id(primary_key=True),
    Column("seller", Text, primary_key=True),
    Column("offers", LargeBinary, nullable=False),
    inserted_timestamp("seen_at"),
)

# A page of search results. It may have no rows.
rank_pages = Table(
    "rank_pages",
    metadata,
    tenant_id(primary_key=True),
    Column("keyword", Text, primary_key=True),
    Column("market", Text, primary_key=True),
    Column("device", Text, primary_key=True),
    Column("results", JSONB, nullable=False),
    Column("provenance", Text, nullable=False, server_default="estimated"),
    inserted_timestamp("seen_at"),
)

# The operator's account with the rank provider, as all replicas know it.
rank_accounts = Table(
    "rank_accounts",
    metadata,
    Column("provider", Text, primary_key=True),
    nullable_timestamp("closed_until"),
    Column("balance_usd", Numeric),
    nullable_timestamp("balance_at"),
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
