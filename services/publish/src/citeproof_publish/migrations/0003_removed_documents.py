"""Find the reports that name a document, and record which removals have been applied to them."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    tenant = sa.ForeignKey("runtime.tenants.id", ondelete="CASCADE")
    op.create_table(
        "applied_removals",
        sa.Column("tenant_id", sa.Text(), tenant, primary_key=True),
        sa.Column("last_id", sa.BigInteger(), nullable=False),
        schema="publish",
    )
    # The report is searched as text, since PostgreSQL's JSON types cannot read every string that it may hold.
    op.execute("""
        CREATE FUNCTION publish.document_ids(report text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
        RETURN ARRAY(
            SELECT DISTINCT left(part, 32) FROM string_to_table(report, '"document_id":"') WITH ORDINALITY AS t(part, n)
            WHERE n > 1
        )
    """)
    op.execute("""
        CREATE INDEX IF NOT EXISTS reports_documents_idx ON publish.reports USING gin (publish.document_ids(report))
    """)
