"""Move the runtime library's tables into its own schema."""

import sqlalchemy as sa
from alembic import op

from citeproof_runtime.migrations import format_1

revision = "0001"
down_revision = None


def upgrade() -> None:
    if op.get_bind().scalar(sa.text("SELECT to_regclass('alembic_version')")) is None:
        format_1.create_tables()
        op.create_table("alembic_version", sa.Column("version_num", sa.String(32), primary_key=True))
    # Release 0.1.0 refuses to migrate from a revision that it does not know. With none, it would start afresh.
    op.execute("DELETE FROM alembic_version")
    op.execute("INSERT INTO alembic_version VALUES ('0002')")
    format_1.move_tables("runtime", "tenants", "users", "api_keys", "runs", "steps", "outbox", "dead_letters")
