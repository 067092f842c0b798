"""The views that gather publishes."""

from sqlalchemy import BigInteger, Date, Integer, Text
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_views.declaration import view

# Without those that have been removed.
collections = view(
    "gather.collections_v1", ["admission", "publish"], id=Text, tenant_id=Text, name=Text, version=Integer, size=Integer
)

# The documents in each collection's latest version. `id` grows in the order that they were added.
members = view("gather.members_v1", ["publish"], id=BigInteger, collection_id=Text, document_id=Text)

# `text` is null once it has been purged.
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
)
