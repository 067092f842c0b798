"""Browsers that are signed in, and the links that sign one in. Owned by the runtime."""

from sqlalchemy import Boolean, Column, DateTime, ForeignKey, Table, Text

from citeproof_runtime.tables import SECRET, metadata

sessions = Table(
    "sessions",
    metadata,
    Column("sha256", Text, primary_key=True, info=SECRET),
    Column("key_id", Text, ForeignKey("api_keys.id", ondelete="CASCADE"), nullable=False, index=True),
    # A link's token is good once, and only for starting a session.
    Column("link", Boolean, nullable=False),
    Column("expires_at", DateTime(timezone=True), nullable=False),
)
