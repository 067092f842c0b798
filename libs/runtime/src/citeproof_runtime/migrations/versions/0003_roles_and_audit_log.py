"""Give users roles and keys an expiry, add the audit log, and record the collections that a run read indirectly."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table, column in (
        ("users", sa.Column("role", sa.Text, nullable=False, server_default="admin")),
        ("api_keys", sa.Column("expires_at", sa.DateTime(timezone=True))),
        ("api_keys", sa.Column("origin", sa.Text, nullable=False, server_default="operator")),
        ("api_keys", sa.Column("subject", sa.Text)),
        ("runs", sa.Column("inherited_collections", sa.ARRAY(sa.Text))),
    ):
        op.add_column(table, column, schema="runtime")
    op.create_table(
        "audit_log",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("position", sa.BigInteger, sa.Identity(), nullable=False),
        sa.Column("tenant_id", sa.Text, sa.ForeignKey("runtime.tenants.id", ondelete="CASCADE")),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
        sa.Column("user_id", sa.Text),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("action", "target", "detail")),
        schema="runtime",
    )
    op.create_index("audit_log_tenant_id_position_idx", "audit_log", ["tenant_id", "position"], schema="runtime")
    # Which earlier reports a SWOT quoted was not recorded, so it counts as having read all that it could have.
    op.execute("""
        UPDATE runtime.runs swot SET inherited_collections = (
            SELECT array_agg(DISTINCT earlier.collection_id) FROM runtime.runs earlier
            WHERE earlier.tenant_id = swot.tenant_id AND earlier.created_at <= swot.created_at
                AND earlier.collection_id IS NOT NULL
                AND coalesce(jsonb_exists(swot.input -> 'reports', earlier.id), earlier.kind IN ('industry', 'xray'))
        ) WHERE kind = 'swot'
    """)
