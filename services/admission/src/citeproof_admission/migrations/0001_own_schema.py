"""Move admission's tables into its own schema, and publish its views."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from citeproof_runtime.migrations import format_1

revision = "0001"
down_revision = None

_PLANS = {
    "basic": {
        "kinds": ["check", "brief", "ground"],
        "depths": ["quick", "standard"],
        "runs_in_flight": 1,
        "monthly_runs": 100,
        "monthly_usd": "5",
        "requests_per_minute": 120,
    },
    "standard": {"runs_in_flight": 3, "monthly_runs": 1_000, "monthly_usd": "50", "requests_per_minute": 600},
    "scale": {"runs_in_flight": 20, "monthly_runs": 100_000, "monthly_usd": "1000", "requests_per_minute": 6_000},
    "local": {"runs_in_flight": 64, "monthly_runs": None, "monthly_usd": "25", "requests_per_minute": None},
}


def upgrade() -> None:
    format_1.move_tables(
        "admission", "switches", "uploads", "customer_keys", "exports", "decisions", "proposals", "schedules"
    )
    plans = op.create_table(
        "plans",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("limits", JSONB, nullable=False),
        schema="admission",
    )
    op.bulk_insert(plans, [{"name": name, "limits": limits} for name, limits in _PLANS.items()])
    op.execute("""
        CREATE VIEW admission.tenant_limits_v1 AS
        SELECT tenants.id AS tenant_id,
            CAST((plans.limits || tenants.limits) ->> 'monthly_usd' AS numeric) AS monthly_usd,
            CAST((plans.limits || tenants.limits) ->> 'requests_per_minute' AS integer) AS requests_per_minute
        FROM runtime.tenants JOIN admission.plans ON plans.name = tenants.plan
    """)
    op.execute("""
        CREATE VIEW admission.uploads_v1 AS
        SELECT id, tenant_id, name, identity, collection, url, content, password, sha256, created_at, read_at
        FROM admission.uploads
    """)
    op.execute("""
        CREATE VIEW admission.exports_v1 AS
        SELECT tenant_id, export_id, kind, rows, first_day, last_day, content, received_at
        FROM admission.exports
    """)
    op.execute("""
        CREATE VIEW admission.decisions_v1 AS
        SELECT tenant_id, evidence_hash, quadrant, basis, choice, reason, run_id, user_id, decided_at
        FROM admission.decisions
    """)
    op.execute("""
        CREATE VIEW admission.proposals_v1 AS
        SELECT proposal_id, tenant_id, run_id, item_ref, evidence_hash, action, status, requested_by, created_at,
            decided_by, decided_at, reason
        FROM admission.proposals
    """)
