"""The views that gather publishes."""

from sqlalchemy import BigInteger, Date, DateTime, Integer, Text
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_views.declaration import view

# Without those that have been removed.
collections = view(
    "gather.collections_v1", ["admission", "publish"], id=Text, tenant_id=Text, name=Text, version=Integer, size=Integer
)

# The documents in each collection's latest version. `id` grows in the order that they were added.
members = view(
    "gather.members_v1",
    ["publish"],
    id=BigInteger,
    collection_id=Text,
    document_id=Text,
    added_at=DateTime(timezone=True),
)

# `text` is null once it has been purged. `used_at` is when a run last brought or fetched it, if one did.
documents = view(
    "gather.documents_v1",
    ["publish"],
    id=Text,
    tenant_id=Text,
    sha256=Text,
    text=Text,
    external_id=Text,
    title=Text,
    url=Text,
    published=Date,
    pages=JSONB,
    form=Text,
    used_at=DateTime(timezone=True),
)
