"""Files as they arrived. Owned by admission, which drops the bytes and the password once gather has read them."""

from sqlalchemy import Column, Index, LargeBinary, Table, Text, text

from citeproof_runtime.tables import SECRET, inserted_timestamp, metadata, nullable_timestamp, tenant_id

uploads = Table(
    "uploads",
    metadata,
    Column("id", Text, primary_key=True),
    tenant_id(),
    Column("name", Text, nullable=False),
    # What makes two uploads versions of one file, such as its absolute path.
    Column("identity", Text, nullable=False),
    # Null for a run's own source.
    Column("collection", Text),
    # Set in place of content, for a page that gather is to fetch.
    Column("url", Text),
    Column("content", LargeBinary),
    Column("password", Text, info=SECRET),
    Column("sha256", Text, nullable=False),
    inserted_timestamp("created_at"),
    inserted_timestamp("queued_at"),
    nullable_timestamp("read_at"),
    Index("uploads_unread_idx", "queued_at", postgresql_where=text("read_at IS NULL")),
)
