"""Remember the sum of a tenant's ended runs, and forget it whenever one of them changes."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "usage_subtotals",
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("runtime.tenants.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("runs", sa.BigInteger(), nullable=False),
        sa.Column("spent_usd", sa.Numeric(18, 8), nullable=False, server_default="0"),
        schema="runtime",
    )
    # The lock is the one that `citeproof_runtime.usage` holds exclusively while it makes a subtotal.
    op.execute("""
        CREATE FUNCTION runtime.drop_usage_subtotal() RETURNS trigger
        LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
        DECLARE tenant text := coalesce(NEW.tenant_id, OLD.tenant_id);
        BEGIN
            PERFORM pg_advisory_xact_lock_shared(hashtext('usage_subtotals'), hashtext(tenant));
            DELETE FROM runtime.usage_subtotals
            WHERE tenant_id = tenant AND until > least(OLD.created_at, NEW.created_at);
            RETURN NULL;
        END $$;
        REVOKE ALL ON FUNCTION runtime.drop_usage_subtotal() FROM PUBLIC;
        CREATE TRIGGER run_added_or_deleted AFTER INSERT OR DELETE ON runtime.runs
            FOR EACH ROW EXECUTE FUNCTION runtime.drop_usage_subtotal();
        CREATE TRIGGER ended_run_changed AFTER UPDATE OF status, cost_usd, created_at ON runtime.runs
            FOR EACH ROW WHEN (OLD.finished_at IS NOT NULL) EXECUTE FUNCTION runtime.drop_usage_subtotal()
    """)
