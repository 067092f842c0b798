"""Keep originals and word boxes, users' details of a document, and which document replaced which."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0004"
down_revision = "0003"


def _document_id(parent: str) -> sa.Column[str]:
    return sa.Column("document_id", sa.Text(), sa.ForeignKey(f"gather.{parent}", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "originals",
        _document_id("documents.id"),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("media_type", sa.Text(), nullable=False),
        sa.Column("has_page_images", sa.Boolean(), nullable=False),
        schema="gather",
    )
    op.create_table(
        "original_pieces",
        _document_id("originals.document_id"),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        schema="gather",
    )
    op.create_table(
        "word_boxes",
        _document_id("documents.id"),
        sa.Column("page", sa.Integer(), primary_key=True),
        sa.Column("text_start", sa.Integer(), nullable=False),
        sa.Column("text_end", sa.Integer(), nullable=False),
        sa.Column("boxes", sa.ARRAY(sa.Integer()), nullable=False),
        schema="gather",
    )
    for table, column in (
        ("documents", sa.Column("entity", sa.Text(), nullable=False, server_default="")),
        ("documents", sa.Column("fingerprint", sa.ARRAY(sa.Integer()))),
        ("documents", sa.Column("lookup_keys", sa.ARRAY(sa.Integer()))),
        ("files", sa.Column("reader_version", sa.Integer(), nullable=False, server_default="0")),
        ("members", sa.Column("details", JSONB())),
        ("members", sa.Column("replaced_by", sa.Text())),
    ):
        op.add_column(table, column, schema="gather")
    op.create_index("documents_lookup_idx", "documents", ["lookup_keys"], schema="gather", postgresql_using="gin")
    op.execute("""
        CREATE OR REPLACE VIEW gather.documents_v1 AS
        SELECT id, tenant_id, sha256, text, external_id, title, url, published, pages, form, used_at, entity
        FROM gather.documents
    """)
    op.execute("CREATE VIEW gather.originals_v1 AS SELECT document_id, has_page_images FROM gather.originals")
    op.execute("""
        CREATE VIEW gather.word_boxes_v1 AS
        SELECT document_id, page, text_start, text_end, boxes FROM gather.word_boxes
    """)
    op.execute("""
        CREATE VIEW gather.replacements_v1 AS
        SELECT collection_id, document_id, replaced_by FROM gather.members WHERE replaced_by IS NOT NULL
    """)
