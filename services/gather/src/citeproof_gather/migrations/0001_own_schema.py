"""Move gather's tables into its own schema, and publish its views."""

from alembic import op

from citeproof_runtime.migrations import format_1

revision = "0001"
down_revision = None


def upgrade() -> None:
    format_1.move_tables(
        "gather",
        "documents",
        "embeddings",
        "collections",
        "files",
        "members",
        "readings",
        "fetches",
        "catalogues",
        "rank_pages",
        "rank_accounts",
    )
    op.execute("""
        CREATE VIEW gather.collections_v1 AS
        SELECT id, tenant_id, name, version, size
        FROM gather.collections WHERE name IS NOT NULL
    """)
    op.execute("""
        CREATE VIEW gather.members_v1 AS
        SELECT id, collection_id, document_id
        FROM gather.members WHERE removed_in IS NULL
    """)
    op.execute("""
        CREATE VIEW gather.documents_v1 AS
        SELECT id, tenant_id, sha256, text, external_id, title, url, published, pages, form
        FROM gather.documents
    """)
