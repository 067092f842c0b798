"""Publish each tenant's storage quota and what admission stores under it, so that gather can keep to it too."""

from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.execute("""
        CREATE OR REPLACE VIEW admission.tenant_limits_v1 AS
        SELECT tenants.id AS tenant_id,
            CAST((plans.limits || tenants.limits) ->> 'monthly_usd' AS numeric) AS monthly_usd,
            CAST((plans.limits || tenants.limits) ->> 'requests_per_minute' AS integer) AS requests_per_minute,
            CAST((plans.limits || tenants.limits) ->> 'storage_mb' AS bigint) AS storage_mb
        FROM runtime.tenants JOIN admission.plans ON plans.name = tenants.plan;
        CREATE VIEW admission.stored_files_v1 AS
        SELECT tenant_id, id AS upload_id, size AS bytes FROM admission.uploads WHERE read_at IS NULL
        UNION ALL
        SELECT tenant_id, NULL, octet_length(content) FROM admission.exports
    """)
