"""Record the rules and the models with which each stage was done."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("runs", sa.Column("rules_version", sa.Integer, nullable=False, server_default="0"), schema="runtime")
    op.add_column("steps", sa.Column("versions", sa.Text), schema="runtime")
    # An unfinished run starts again from its first stage, since no version says how to read its results so far.
    op.execute("""
        WITH restarted AS (
            UPDATE runtime.runs SET stage = stages[1], leased_until = NULL, attempts = 0, heartbeat_at = now()
            WHERE finished_at IS NULL RETURNING id
        )
        UPDATE runtime.steps SET result = NULL WHERE run_id IN (SELECT id FROM restarted)
    """)
