"""List the existing reports, so that they lose the context of documents whose removal was never recorded."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    report = sa.ForeignKey("publish.reports.run_id", ondelete="CASCADE")
    op.create_table("older_reports", sa.Column("run_id", sa.Text(), report, primary_key=True), schema="publish")
    op.execute("INSERT INTO publish.older_reports SELECT run_id FROM publish.reports")
