"""Store a large upload in pieces, record when it began, and give the plans a storage quota."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("uploads", sa.Column("size", sa.Integer(), nullable=False, server_default="0"), schema="admission")
    op.add_column("uploads", sa.Column("begun_at", sa.DateTime(timezone=True)), schema="admission")
    op.create_table(
        "upload_pieces",
        sa.Column("upload_id", sa.Text(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("runtime.tenants.id", ondelete="CASCADE"), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
        schema="admission",
    )
    op.execute("""
        CREATE OR REPLACE VIEW admission.uploads_v1 AS
        SELECT id, tenant_id, name, identity, collection, url,
            coalesce(content, (
                SELECT string_agg(content, '' ORDER BY number) FROM admission.upload_pieces WHERE upload_id = uploads.id
            )) AS content,
            password, sha256, created_at, read_at, replaces, coalesce(begun_at, created_at) AS begun_at
        FROM admission.uploads
    """)
    op.execute("""
        UPDATE admission.plans SET limits = jsonb_build_object('storage_mb', quota.mb) || limits
        FROM (VALUES ('basic', 5000), ('standard', 50000), ('scale', 1000000)) AS quota(name, mb)
        WHERE plans.name = quota.name
    """)
