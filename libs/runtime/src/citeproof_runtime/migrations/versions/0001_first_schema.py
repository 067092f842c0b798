"""The first schema."""

from alembic import op

from citeproof_runtime.migrations import declared_schema

revision = "0001"
down_revision = None


def upgrade() -> None:
    declared_schema().create_all(op.get_bind())
