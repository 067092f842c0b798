"""Give an export its file's name and a proposal its store and finding. A decision gains the products that it named."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_SIGNALS_THAT_NAME_PRODUCTS = ("concentration", "stock_out", "sold_out", "dead_stock")


def upgrade() -> None:
    for table, column in (("exports", "name"), ("proposals", "store"), ("proposals", "finding")):
        op.add_column(table, sa.Column(column, sa.Text, nullable=False, server_default=""), schema="admission")
    op.execute("""
        CREATE OR REPLACE VIEW admission.exports_v1 AS
        SELECT tenant_id, export_id, kind, rows, first_day, last_day, content, received_at, name
        FROM admission.exports
    """)
    op.execute("""
        CREATE OR REPLACE VIEW admission.proposals_v1 AS
        SELECT proposal_id, tenant_id, run_id, item_ref, evidence_hash, action, status, requested_by, created_at,
            decided_by, decided_at, reason, store, finding
        FROM admission.proposals
    """)
    connection = op.get_bind()
    decided = sa.text("SELECT run_id FROM admission.proposals UNION SELECT run_id FROM admission.decisions")
    for run_id in connection.scalars(decided).all():
        # Publish's own migration, which moves the table, may not have run yet.
        schema = "publish" if connection.scalar(sa.text("SELECT to_regclass('publish.reports')")) else "public"
        reports = sa.table("reports", sa.column("run_id"), sa.column("report"), schema=schema)
        if stored := connection.scalar(sa.select(reports.c.report).where(reports.c.run_id == run_id)):
            _fill_from_report(connection, run_id, json.loads(stored))


def _fill_from_report(connection: sa.Connection, run_id: str, report: dict[str, Any]) -> None:
    for item in report.get("items", ()):
        names = {
            f"store: {signal['key']}: names {_name_key(name)}": None
            for signal in report["signals"]
            if signal["claim_ref"] in item["claim_refs"] and signal["key"] in _SIGNALS_THAT_NAME_PRODUCTS
            for name in re.findall("“(.*?)”", signal["detail"])
        }
        values = {
            "run_id": run_id,
            "hash": item["evidence_hash"],
            "names": json.dumps(names),
            "store": report["input"].get("store") or "",
            "finding": f"{item['title']}. {item['text']}",
        }
        own = "WHERE run_id = :run_id AND evidence_hash = :hash"
        connection.execute(sa.text("UPDATE admission.proposals SET store = :store, finding = :finding " + own), values)
        connection.execute(
            sa.text("UPDATE admission.decisions SET basis = basis || CAST(:names AS jsonb) " + own), values
        )


def _name_key(name: str) -> str:
    """A copy of the rule as it was, since a migration must not change when the rules do."""
    return " ".join("".join(c if c.isalnum() or c == "+" else " " for c in name.casefold()).split())
