"""Documents and collections. Owned by gather."""

from sqlalchemy import Column, Integer, Table, Text, UniqueConstraint

from citeproof_runtime.tables import metadata, stamp, tenant_id

# Admission reads a collection's id, version and size when it admits a run.
collections = Table(
    "collections",
    metadata,
    Column("id", Text, primary_key=True),
    tenant_id(),
    Column("name", Text, nullable=False),
    Column("version", Integer, nullable=False, server_default="0"),
    Column("size", Integer, nullable=False, server_default="0"),
    stamp("created_at"),
    UniqueConstraint("tenant_id", "name"),
)
