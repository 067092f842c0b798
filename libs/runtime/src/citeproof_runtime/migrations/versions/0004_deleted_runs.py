"""Keep what deleted runs used, find the runs that name an upload, and record each stage's current versions."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "deleted_runs",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("runtime.tenants.id", ondelete="CASCADE"), nullable=False),
        sa.Column("own_key", sa.Text(), unique=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("cost_usd", sa.Numeric(18, 8), nullable=False, server_default="0"),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
        schema="runtime",
    )
    op.create_table(
        "stage_versions",
        sa.Column("stage", sa.Text(), primary_key=True),
        sa.Column("versions", sa.Text(), nullable=False),
        schema="runtime",
    )
    op.execute("""
        CREATE INDEX deleted_runs_tenant_id_created_at_idx ON runtime.deleted_runs (tenant_id, created_at);
        CREATE INDEX IF NOT EXISTS runs_uploads_idx ON runtime.runs USING gin ((input -> 'uploads'));
        CREATE INDEX IF NOT EXISTS runs_draft_idx ON runtime.runs ((input -> 'file' ->> 'document_id'))
            WHERE input ? 'file'
    """)
