"""Record who made a collection and who added a file, and let a collection be limited to named users."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("collections", sa.Column("owner_id", sa.Text()), schema="gather")
    op.add_column("files", sa.Column("added_by", sa.Text()), schema="gather")
    op.create_table(
        "collection_access",
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("runtime.tenants.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("collection_id", sa.Text(), primary_key=True),
        sa.Column("users", sa.ARRAY(sa.Text()), nullable=False),
        schema="gather",
    )
    op.execute("""
        CREATE VIEW gather.collection_access_v1 AS SELECT tenant_id, collection_id, users FROM gather.collection_access;
        CREATE VIEW gather.memberships_v1 AS SELECT collection_id, document_id FROM gather.members;
        CREATE OR REPLACE VIEW gather.collections_v1 AS
        SELECT id, tenant_id, name, version, size, owner_id FROM gather.collections WHERE name IS NOT NULL;
        CREATE OR REPLACE VIEW gather.members_v1 AS
        SELECT members.id, members.collection_id, document_id, files.uploaded_at AS added_at, added_by
        FROM gather.members LEFT JOIN gather.files ON files.id = members.file_id WHERE removed_in IS NULL
    """)
