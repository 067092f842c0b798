"""Show each report's input in `reports_v1`."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("""
        CREATE OR REPLACE VIEW publish.reports_v1 AS
        SELECT run_id, tenant_id, kind, title, created_at, report, input
        FROM publish.reports JOIN runtime.runs ON runs.id = reports.run_id
    """)
