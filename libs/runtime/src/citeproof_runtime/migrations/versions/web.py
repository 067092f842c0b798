"""The cache of fetched pages."""

import sqlalchemy as sa
from alembic import op

revision = "web"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "fetches",
        sa.Column("tenant_id", sa.Text(), nullable=False),
        sa.Column("url_sha256", sa.Text(), nullable=False),
        sa.Column("page", sa.Text(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["tenant_id"], ["tenants.id"]),
        sa.PrimaryKeyConstraint("tenant_id", "url_sha256"),
    )
    op.create_index(op.f("fetches_fetched_at_idx"), "fetches", ["fetched_at"], unique=False)
