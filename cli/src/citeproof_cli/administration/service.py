"""The `citeproof admin` commands that concern all tenants."""

from functools import partial
from typing import Annotated, Literal

import typer

from citeproof_admission import accounts, switches
from citeproof_cli.database_access import run_on_database
from citeproof_cli.options import AuditAction, AuditLimit, AuditUser, Json
from citeproof_cli.team_output import print_audit_entries
from citeproof_contracts import nats_accounts
from citeproof_runtime import audit_log
from citeproof_runtime.database import Database

app = typer.Typer()


@app.command()
def research(state: Annotated[Literal["on", "off"] | None, typer.Argument(show_default=False)] = None) -> None:
    """Turn the kill switch on or off, or show its state. While research is off, no run is admitted."""
    if state:
        run_on_database(partial(switches.set_research, enabled=state == "on"))
    print("Research is", "on" if run_on_database(_enabled) else "off")


async def _enabled(database: Database) -> bool:
    async with database.transaction() as connection:
        return await switches.research_enabled(connection)


@app.command("audit-log")
def read_audit_log(
    tenant: Annotated[
        str | None, typer.Argument(help="Default: what concerns no tenant, such as unknown keys and erasures.")
    ] = None,
    user: AuditUser = None,
    action: AuditAction = None,
    limit: AuditLimit = 100,
    as_json: Json = False,
) -> None:
    """List the entries of an audit log, newest first."""
    if tenant:
        run_on_database(partial(accounts.find_tenant, tenant_id=tenant))
    page = run_on_database(partial(audit_log.read, tenant_id=tenant, limit=limit, user=user, action=action))
    print_audit_entries(page.entries, as_json=as_json)


@app.command("nats-config")
def nats_config() -> None:
    """Print the NATS accounts that confine each tenant to its own subjects. Passwords are left as variables."""
    passwords = {
        tenant.id: nats_accounts.password_variable(tenant.id) for tenant in run_on_database(accounts.list_tenants)
    }
    print(nats_accounts.configuration(nats_accounts.password_variable(nats_accounts.SERVICES), passwords), end="")
