"""The tables that all services share: tenants and their keys, the audit log, runs, the outbox and dead letters.

Tenants are written by `citeproof admin`, and users and keys also by publish.
"""

from pathlib import Path

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    ForeignKeyConstraint,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_contracts.services import HTTP_SERVICES, SERVICES, STAGE_SERVICES
from citeproof_runtime.columns import SECRET, inserted_timestamp, money, nullable_timestamp
from citeproof_runtime.schema import Schema, grants

SCHEMA = Schema("runtime", Path(__file__).parent / "migrations" / "versions")
metadata = SCHEMA.metadata

tenants = Table(
    "tenants",
    metadata,
    Column("id", Text, primary_key=True),
    Column("plan", Text, nullable=False),
    Column("limits", JSONB, nullable=False, server_default="{}"),
    inserted_timestamp("created_at"),
    info=grants(("SELECT (id)", SERVICES), ("SELECT", ["admission"])),
)


def tenant_id(*, primary_key: bool = False) -> Column[str]:
    """Return a tenant column that cascades, so that erasing a tenant is one delete and misses no table."""
    tenant = ForeignKey(tenants.c.id, ondelete="CASCADE")
    return Column("tenant_id", Text, tenant, nullable=False, primary_key=primary_key)


users = Table(
    "users",
    metadata,
    tenant_id(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("role", Text, nullable=False, server_default="admin"),
    inserted_timestamp("created_at"),
    info=grants(("SELECT", HTTP_SERVICES), ("INSERT, UPDATE (role)", ["publish"])),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True, info=SECRET),
    tenant_id(),
    Column("user_id", Text, nullable=False),
    inserted_timestamp("created_at"),
    nullable_timestamp("expires_at"),
    nullable_timestamp("revoked_at"),
    Column("origin", Text, nullable=False, server_default="operator"),
    # For a single sign-on: the provider's own, lasting id of the person.
    Column("subject", Text),
    # The rate limit's window, shared by all replicas.
    inserted_timestamp("window_start"),
    Column("window_requests", Integer, nullable=False, server_default="0"),
    ForeignKeyConstraint(["tenant_id", "user_id"], ["users.tenant_id", "users.id"], ondelete="CASCADE"),
    info=grants(
        ("SELECT, UPDATE (window_start, window_requests)", HTTP_SERVICES), ("INSERT, UPDATE (revoked_at)", ["publish"])
    ),
)

audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Text, primary_key=True),
    Column("position", BigInteger, Identity(), nullable=False),
    # Null for what concerns no tenant, such as a key that nobody has.
    Column("tenant_id", Text, ForeignKey("tenants.id", ondelete="CASCADE")),
    inserted_timestamp("at"),
    Column("user_id", Text),
    Column("action", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Index(None, "tenant_id", "position"),
    info=grants(("INSERT", HTTP_SERVICES), ("SELECT", ["publish"])),
)

# What the stage runner and the meter change. The rest of a run is fixed when it is admitted.
_RUN_STATE = (
    "stage, status, step, attempts, crashes, lease, leased_until, cost_usd, verdict, answered, error, derived_key, "
    "rules_version, inherited_collections, queued_at, heartbeat_at, finished_at"
)
runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    tenant_id(),
    Column("user_id", Text),
    Column("kind", Text, nullable=False),
    Column("depth", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("input", JSONB, nullable=False),
    Column("collection_id", Text),
    Column("collection_version", Integer),
    # The ids of the collections behind the earlier runs that this one drew on. It is limited as they are.
    Column("inherited_collections", ARRAY(Text)),
    Column("setup", JSONB, nullable=False),
    # Hashes. The derived key is freed when a run fails; a caller's own key never is.
    Column("derived_key", Text),
    Column("own_key", Text),
    Column("request_sha256", Text),
    Column("correlation_id", Text),
    Column("schedule_id", Text),
    Column("stages", ARRAY(Text), nullable=False),
    Column("stage", Text, nullable=False),
    # The newest rules that a stage has applied. A service with older ones leaves the run to an upgraded replica.
    Column("rules_version", Integer, nullable=False, server_default="0"),
    Column("status", Text, nullable=False, server_default="queued"),
    Column("step", Integer, nullable=False, server_default="0"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("crashes", Integer, nullable=False, server_default="0"),
    Column("lease", Integer, nullable=False, server_default="0"),
    nullable_timestamp("leased_until"),
    Column("traceparent", Text),
    money("estimate_usd"),
    money("cost_usd"),
    Column("verdict", Text),
    Column("answered", Boolean),
    Column("error", JSONB(none_as_null=True)),
    inserted_timestamp("created_at"),
    inserted_timestamp("queued_at"),
    inserted_timestamp("heartbeat_at"),
    nullable_timestamp("finished_at"),
    Index(None, "tenant_id", "created_at"),
    # On finished_at and not on status or stage, so that a stage's updates touch no index.
    Index("runs_in_flight_idx", "tenant_id", postgresql_where=text("finished_at IS NULL")),
    Index("runs_paid_idx", "tenant_id", "created_at", postgresql_where=text("cost_usd > 0")),
    Index("runs_own_key_idx", "own_key", unique=True, postgresql_where=text("own_key IS NOT NULL")),
    Index("runs_derived_key_idx", "derived_key", unique=True, postgresql_where=text("derived_key IS NOT NULL")),
    Index("runs_uploads_idx", text("(input -> 'uploads')"), postgresql_using="gin"),
    Index("runs_draft_idx", text("((input -> 'file') ->> 'document_id')"), postgresql_where=text("input ? 'file'")),
    # A run is updated ten times or more, and an update skips the indexes (HOT) only if it fits on the same page.
    postgresql_with={"fillfactor": 40},
    info=grants(("SELECT", SERVICES), (f"UPDATE ({_RUN_STATE})", SERVICES), ("INSERT, DELETE", ["admission"])),
)

# What outlasts a deleted run: its share of the month's usage, and its caller's own key.
deleted_runs = Table(
    "deleted_runs",
    metadata,
    Column("id", Text, primary_key=True),
    tenant_id(),
    Column("own_key", Text, unique=True),
    Column("status", Text, nullable=False),
    money("cost_usd"),
    inserted_timestamp("created_at"),
    Index(None, "tenant_id", "created_at"),
    info=grants(("SELECT", SERVICES), ("INSERT, DELETE", ["admission"])),
)

# The usage of a month's earlier runs, which have all ended. Triggers on `runs` delete a row that may be out of date.
usage_subtotals = Table(
    "usage_subtotals",
    metadata,
    tenant_id(primary_key=True),
    Column("since", DateTime(timezone=True), nullable=False),
    Column("until", DateTime(timezone=True), nullable=False),
    Column("runs", BigInteger, nullable=False),
    money("spent_usd"),
    info=grants(("SELECT", SERVICES), ("INSERT, UPDATE", ["admission"])),
)

# The `Versions`, as JSON, of the replica that last started for each stage.
stage_versions = Table(
    "stage_versions",
    metadata,
    Column("stage", Text, primary_key=True),
    Column("versions", Text, nullable=False),
    info=grants(("SELECT", SERVICES), ("INSERT, UPDATE", STAGE_SERVICES)),
)

# A stage's result, or with a question_ref a checkpoint within one. The result is JSON that only pydantic reads.
steps = Table(
    "steps",
    metadata,
    Column("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("step", Integer, primary_key=True),
    Column("stage", Text, nullable=False),
    Column("question_ref", Text),
    # Null once it is purged, or when the stage must be done again.
    Column("result", Text),
    # The `Versions` of the service that did the step, as JSON.
    Column("versions", Text),
    money("cost_usd"),
    inserted_timestamp("created_at"),
    info=grants(("SELECT", SERVICES), ("INSERT", STAGE_SERVICES), ("UPDATE (result)", ["admission", "publish"])),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("position", BigInteger, Identity(), nullable=False),
    Column("subject", Text, nullable=False),
    Column("body", Text, nullable=False),
    inserted_timestamp("created_at"),
    info=grants(("SELECT, INSERT, DELETE", SERVICES)),
)

dead_letters = Table(
    "dead_letters",
    metadata,
    Column("id", Text, primary_key=True),
    Column("tenant_id", Text, ForeignKey("tenants.id", ondelete="CASCADE")),
    Column("subject", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("reason", Text, nullable=False),
    inserted_timestamp("created_at"),
    info=grants(("INSERT", SERVICES), ("SELECT", ["admission"])),
)
