"""Pages that were fetched lately. Owned by gather."""

from sqlalchemy import Column, DateTime, Table, Text

from citeproof_runtime.tables import metadata, tenant_id

fetches = Table(
    "fetches",
    metadata,
    tenant_id(primary_key=True),
    # A URL can be longer than an index entry.
    Column("url_sha256", Text, primary_key=True),
    Column("page", Text, nullable=False),
    Column("fetched_at", DateTime(timezone=True), nullable=False, index=True),
)
