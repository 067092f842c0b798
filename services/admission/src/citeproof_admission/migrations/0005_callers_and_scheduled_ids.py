"""Record who waits for a shared run, and show what schedules read."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "run_callers",
        sa.Column("run_id", sa.Text(), sa.ForeignKey("runtime.runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("user_id", sa.Text(), primary_key=True),
        sa.Column("requests", sa.Integer(), nullable=False),
        schema="admission",
    )
    # The request is searched as text, since PostgreSQL's JSON types cannot read every string that it may hold.
    op.execute("""
        CREATE VIEW admission.scheduled_ids_v1 AS
        SELECT tenant_id, found[1] AS id FROM admission.schedules, regexp_matches(run, '"([0-9a-f]{32})"', 'g') found
    """)
