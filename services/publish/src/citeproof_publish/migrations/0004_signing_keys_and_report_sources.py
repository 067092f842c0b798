"""Add the keys that sign bundles, and show in `reports_v1` which collections and documents each report drew on."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "signing_keys",
        sa.Column("key_id", sa.Text(), primary_key=True),
        sa.Column("public_key", sa.Text(), nullable=False),
        sa.Column("private_key", sa.LargeBinary()),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
        sa.Column("retired_at", sa.DateTime(timezone=True)),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
        schema="publish",
    )
    op.execute("""
        CREATE OR REPLACE VIEW publish.reports_v1 AS
        SELECT run_id, tenant_id, kind, title, created_at, report, input,
            array_remove(array_append(inherited_collections, collection_id), NULL) AS collection_ids,
            publish.document_ids(report) AS document_ids
        FROM publish.reports JOIN runtime.runs ON runs.id = reports.run_id
    """)
