"""Record who sent each upload."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("uploads", sa.Column("user_id", sa.Text()), schema="admission")
    op.execute("CREATE VIEW admission.upload_owners_v1 AS SELECT id, user_id, collection FROM admission.uploads")
