"""Move the models library's tables into its own schema."""

from citeproof_runtime.migrations import format_1

revision = "0001"
down_revision = None


def upgrade() -> None:
    format_1.move_tables("models", "calls", "labels")
