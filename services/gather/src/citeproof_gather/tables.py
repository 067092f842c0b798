"""Gather's tables."""

from pathlib import Path

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    Numeric,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_runtime.columns import inserted_timestamp, nullable_timestamp
from citeproof_runtime.schema import Schema
from citeproof_runtime.tables import tenant_id

SCHEMA = Schema("gather", Path(__file__).parent / "migrations")
metadata = SCHEMA.metadata

documents = Table(
    "documents",
    metadata,
    # A hash of the tenant and the content.
    Column("id", Text, primary_key=True),
    tenant_id(),
    Column("sha256", Text, nullable=False),
    # Null once purged.
    Column("text", Text),
    Column("external_id", Text),
    Column("title", Text, nullable=False),
    Column("url", Text),
    Column("published", Date),
    Column("pages", JSONB, nullable=False),
    Column("form", Text, nullable=False),
    Column("language", Text, nullable=False),
    # Where each section starts and ends, in turn.
    Column("bounds", ARRAY(Integer), nullable=False),
    # When a run last brought or fetched it. Null if only collections ever held it.
    nullable_timestamp("used_at"),
    Column("entity", Text, nullable=False, server_default=""),
    # For finding other versions of a file. Null for a corpus row.
    Column("fingerprint", ARRAY(Integer)),
    Column("lookup_keys", ARRAY(Integer)),
    # Set on a run's copy of a removed document. It is deleted once the runs that had started by then have ended.
    nullable_timestamp("removed_at"),
    Index(None, "tenant_id", "sha256"),
    Index("documents_removed_idx", "tenant_id", postgresql_where=text("removed_at IS NOT NULL")),
    Index("documents_lookup_idx", "lookup_keys", postgresql_using="gin", postgresql_with={"fastupdate": "off"}),
    Index("documents_used_idx", "used_at", postgresql_where=text("used_at IS NOT NULL AND text IS NOT NULL")),
)

# The documents that were deleted because a user removed them. Within a tenant, `id` grows in the order of commits.
removals = Table(
    "removals",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    tenant_id(),
    Column("document_id", Text, nullable=False, index=True),
    # Whether the paid calls' replies, which may quote the document, have been deleted too.
    Column("replies_deleted", Boolean, nullable=False, server_default="false"),
    Index(None, "tenant_id", "id"),
    Index("removals_pending_idx", "id", postgresql_where=text("NOT replies_deleted")),
)

# The file that a document was last read from.
originals = Table(
    "originals",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("sha256", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("media_type", Text, nullable=False),
    Column("has_page_images", Boolean, nullable=False),
)

original_pieces = Table(
    "original_pieces",
    metadata,
    Column("document_id", Text, ForeignKey("originals.document_id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# Where the words of a PDF's page are drawn, as `citeproof_contracts.boxes` describes.
word_boxes = Table(
    "word_boxes",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("page", Integer, primary_key=True),
    Column("text_start", Integer, nullable=False),
    Column("text_end", Integer, nullable=False),
    Column("boxes", ARRAY(Integer), nullable=False),
)

embeddings = Table(
    "embeddings",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("model", Text, primary_key=True),
    Column("section", Integer, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

collections = Table(
    "collections",
    metadata,
    Column("id", Text, primary_key=True),
    tenant_id(),
    # Null once the collection is removed, while unfinished runs still read it.
    Column("name", Text),
    Column("version", Integer, nullable=False, server_default="0"),
    Column("size", Integer, nullable=False, server_default="0"),
    Column("sections", Integer, nullable=False, server_default="0"),
    Column("english_sections", Integer, nullable=False, server_default="0"),
    # The last version whose every section `embedder` has embedded.
    Column("embedded_version", Integer, nullable=False, server_default="0"),
    Column("embedder", Text),
    Column("embedding_error", Text),
    inserted_timestamp("embedding_due_at"),
    # When `version` was made. After a restore the same number may come again, but not at the same time.
    nullable_timestamp("changed_at"),
    inserted_timestamp("created_at"),
    # The user who made it. If null, it is the admins'.
    Column("owner_id", Text),
    UniqueConstraint("tenant_id", "name"),
)

# The users of each private collection. A row outlives its collection, whose reports stay private.
collection_access = Table(
    "collection_access",
    metadata,
    tenant_id(primary_key=True),
    Column("collection_id", Text, primary_key=True),
    Column("users", ARRAY(Text), nullable=False),
)

# When each name was last taken from a collection, by its removal or renaming.
former_names = Table(
    "former_names",
    metadata,
    tenant_id(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("collection_id", Text, nullable=False),
    Column("ended_at", DateTime(timezone=True), nullable=False),
)

# The latest upload of each file in a collection.
files = Table(
    "files",
    metadata,
    # A hash of the collection's id and the upload's identity.
    Column("id", Text, primary_key=True),
    Column("collection_id", Text, ForeignKey("collections.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("sha256", Text, nullable=False),
    Column("added", Text, nullable=False),
    Column("uploaded_at", DateTime(timezone=True), nullable=False),
    Column("reader_version", Integer, nullable=False, server_default="0"),
    Column("added_by", Text),
)

# A version holds the members that were added in it or before, and not yet removed.
members = Table(
    "members",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("collection_id", Text, ForeignKey("collections.id", ondelete="CASCADE"), nullable=False),
    Column("file_id", Text, nullable=False, index=True),
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), nullable=False, index=True),
    # Equal for copies of one document under different names.
    Column("likeness", Text, nullable=False),
    Column("added_in", Integer, nullable=False),
    Column("removed_in", Integer),
    # The title, date and entity that a user gave. They pass to the document that replaces this one.
    Column("details", JSONB),
    # The id of the document that now stands in its place.
    Column("replaced_by", Text),
    Index(None, "collection_id", "id"),
    Index("members_removed_idx", "collection_id", postgresql_where=text("removed_in IS NOT NULL")),
)

# The result of reading an upload. `added` is JSON that only pydantic reads.
readings = Table(
    "readings",
    metadata,
    Column("upload_id", Text, primary_key=True),
    tenant_id(),
    Column("added", Text, nullable=False),
    Column("expires_at", DateTime(timezone=True), nullable=False, index=True),
    # Null for a collection's upload.
    Column("document_ids", ARRAY(Text)),
    Index("readings_documents_idx", "document_ids", postgresql_using="gin"),
)

# The last minutes' requests to search services, by all replicas. They hold nothing of a tenant's.
search_requests = Table(
    "search_requests",
    metadata,
    Column("id", Text, primary_key=True),
    Column("endpoint", Text, nullable=False),
    # While the request is open, this is when it times out.
    Column("ends_at", DateTime(timezone=True), nullable=False),
    # The end of the Retry-After that it was answered with.
    nullable_timestamp("paused_until"),
)

# Pages that were fetched lately.
fetches = Table(
    "fetches",
    metadata,
    tenant_id(primary_key=True),
    # A URL can be longer than an index entry.
    Column("url_sha256", Text, primary_key=True),
    Column("page", Text, nullable=False),
    Column("fetched_at", DateTime(timezone=True), nullable=False, index=True),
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
