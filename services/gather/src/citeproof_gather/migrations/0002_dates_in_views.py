"""Let publish see when a document was added to a collection, and when a run last brought it."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("""
        CREATE OR REPLACE VIEW gather.members_v1 AS
        SELECT members.id, members.collection_id, document_id, files.uploaded_at AS added_at
        FROM gather.members LEFT JOIN gather.files ON files.id = members.file_id WHERE removed_in IS NULL
    """)
    op.execute("""
        CREATE OR REPLACE VIEW gather.documents_v1 AS
        SELECT id, tenant_id, sha256, text, external_id, title, url, published, pages, form, used_at
        FROM gather.documents
    """)
