"""Record removed documents, so that their copies and their context in reports are deleted too."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("documents", sa.Column("removed_at", sa.DateTime(timezone=True)), schema="gather")
    op.create_table(
        "removals",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("runtime.tenants.id", ondelete="CASCADE"), nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("replies_deleted", sa.Boolean(), nullable=False, server_default="false"),
        schema="gather",
    )
    op.execute("""
        CREATE INDEX IF NOT EXISTS documents_tenant_id_sha256_idx ON gather.documents (tenant_id, sha256);
        CREATE INDEX documents_removed_idx ON gather.documents (tenant_id) WHERE removed_at IS NOT NULL;
        CREATE INDEX removals_document_id_idx ON gather.removals (document_id);
        CREATE INDEX removals_tenant_id_id_idx ON gather.removals (tenant_id, id);
        CREATE INDEX removals_pending_idx ON gather.removals (id) WHERE NOT replies_deleted;
        CREATE VIEW gather.removals_v1 AS SELECT id, tenant_id, document_id FROM gather.removals
    """)
