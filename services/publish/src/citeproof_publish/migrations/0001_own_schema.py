"""Move publish's tables into its own schema, and publish its views."""

from alembic import op

from citeproof_runtime.migrations import format_1

revision = "0001"
down_revision = None


def upgrade() -> None:
    format_1.move_tables("publish", "reports", "sessions", "webhooks", "webhook_deliveries")
    op.execute("""
        CREATE VIEW publish.reports_v1 AS
        SELECT run_id, tenant_id, kind, title, created_at, report
        FROM publish.reports JOIN runtime.runs ON runs.id = reports.run_id
    """)
    op.execute("""
        CREATE VIEW publish.sessions_v1 AS
        SELECT sha256, key_id
        FROM publish.sessions WHERE NOT link AND expires_at > now()
    """)
