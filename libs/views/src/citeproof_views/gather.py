"""The views that gather publishes."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Date, DateTime, Integer, Text
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_contracts.services import HTTP_SERVICES, SERVICES
from citeproof_views.declaration import view

# Without those that have been removed.
collections = view(
    "gather.collections_v1",
    HTTP_SERVICES,
    id=Text,
    tenant_id=Text,
    name=Text,
    version=Integer,
    size=Integer,
    owner_id=Text,
)

# The users of each private collection. A row outlives its collection, whose reports stay private.
collection_access = view("gather.collection_access_v1", SERVICES, tenant_id=Text, collection_id=Text, users=ARRAY(Text))

# The documents that each collection still stores, in any version.
memberships = view("gather.memberships_v1", HTTP_SERVICES, collection_id=Text, document_id=Text)

# The documents in each collection's latest version. `id` grows in the order that they were added.
members = view(
    "gather.members_v1",
    ["publish"],
    id=BigInteger,
    collection_id=Text,
    document_id=Text,
    added_at=DateTime(timezone=True),
    added_by=Text,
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
    entity=Text,
)

# The documents whose file is kept.
originals = view("gather.originals_v1", ["publish"], document_id=Text, has_page_images=Boolean)

# Where the words of a PDF's page are drawn, as `citeproof_contracts.boxes` describes.
word_boxes = view(
    "gather.word_boxes_v1",
    ["publish"],
    document_id=Text,
    page=Integer,
    text_start=Integer,
    text_end=Integer,
    boxes=ARRAY(Integer),
)

# The replaced documents that a run has read, each with the document that now stands in its place.
replacements = view("gather.replacements_v1", ["publish"], collection_id=Text, document_id=Text, replaced_by=Text)

# The documents that were deleted because a user removed them. Within a tenant, `id` grows in the order of commits.
removals = view("gather.removals_v1", ["publish"], id=BigInteger, tenant_id=Text, document_id=Text)

# The uploads that have been read. `document_ids` is null for those of a collection.
readings = view("gather.readings_v1", ["admission", "gather"], upload_id=Text, document_ids=ARRAY(Text))

# The bytes of text and originals that each tenant keeps, without the pages that runs fetched.
storage = view("gather.storage_v1", ["admission", "gather"], tenant_id=Text, bytes=BigInteger)
