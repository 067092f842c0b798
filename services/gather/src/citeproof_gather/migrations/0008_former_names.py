"""Record when a collection last changed and when a name left it, and show what each tenant stores."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("collections", sa.Column("changed_at", sa.DateTime(timezone=True)), schema="gather")
    op.create_table(
        "former_names",
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("runtime.tenants.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("collection_id", sa.Text(), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=False),
        schema="gather",
    )
    op.execute("""
        CREATE VIEW gather.storage_v1 AS
        SELECT tenant_id, CAST(sum(CAST(octet_length(text) AS bigint) + coalesce(size, 0)) AS bigint) AS bytes
        FROM gather.documents LEFT JOIN gather.originals ON originals.document_id = documents.id
        WHERE form = 'upload' OR used_at IS NULL GROUP BY tenant_id
    """)
