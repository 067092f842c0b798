"""Let a webhook ask for the events of runs on private collections."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "webhooks", sa.Column("include_private", sa.Boolean(), nullable=False, server_default="false"), schema="publish"
    )
