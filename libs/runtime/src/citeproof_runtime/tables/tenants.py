"""Tenants, users, API keys and switches. Written by `citeproof admin`."""

from sqlalchemy import Boolean, Column, ForeignKeyConstraint, Integer, Table, Text
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_runtime.tables import SECRET, inserted_timestamp, metadata, nullable_timestamp, tenant_id

tenants = Table(
    "tenants",
    metadata,
    Column("id", Text, primary_key=True),
    Column("plan", Text, nullable=False),
    Column("limits", JSONB, nullable=False, server_default="{}"),
    inserted_timestamp("created_at"),
)

users = Table(
    "users",
    metadata,
    tenant_id(primary_key=True),
    Column("id", Text, primary_key=True),
    inserted_timestamp("created_at"),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True, info=SECRET),
    tenant_id(),
    Column("user_id", Text, nullable=False),
    inserted_timestamp("created_at"),
    nullable_timestamp("revoked_at"),
    # The rate limit's window, shared by all replicas.
    inserted_timestamp("window_start"),
    Column("window_requests", Integer, nullable=False, server_default="0"),
    ForeignKeyConstraint(["tenant_id", "user_id"], ["users.tenant_id", "users.id"], ondelete="CASCADE"),
)

switches = Table(
    "switches",
    metadata,
    Column("name", Text, primary_key=True),
    Column("enabled", Boolean, nullable=False),
)
