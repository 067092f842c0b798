"""Let an upload say whether it replaces the file of the same name."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("uploads", sa.Column("replaces", sa.Boolean(), server_default="true"), schema="admission")
    op.execute("""
        CREATE OR REPLACE VIEW admission.uploads_v1 AS
        SELECT id, tenant_id, name, identity, collection, url, content, password, sha256, created_at, read_at, replaces
        FROM admission.uploads
    """)
