"""`citeproof admin tenants`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from citeproof_admission import accounts
from citeproof_admission.plans import Limits, limits_from, load_plans
from citeproof_cli import output
from citeproof_cli.administration import tenant_data
from citeproof_cli.database_access import run_on_database
from citeproof_cli.options import Json
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds import kind_named

app = typer.Typer(help="Add, limit, export and erase tenants.")

Tenant = Annotated[str, typer.Argument(help="The tenant's id.", show_default=False)]
Count = Annotated[str | None, typer.Option(metavar="N|none")]
Names = Annotated[str | None, typer.Option(metavar="A,B")]
_PLAN = "basic, standard, scale or local."


@app.command()
def add(tenant: Tenant, plan: Annotated[str, typer.Option(help=_PLAN)] = "standard", as_json: Json = False) -> None:
    """Add a tenant. Then give it a key with `keys add`."""
    if not run_on_database(partial(accounts.add_tenant, tenant_id=tenant, plan=plan)):
        raise CiteproofError(Code.INVALID_INPUT, f"tenant: `{tenant}` already exists")
    _show([_record(tenant, run_on_database(load_plans)[plan], plan=plan)], as_json=as_json)


@app.command("list")
def list_tenants(as_json: Json = False) -> None:
    """List the tenants and their limits."""
    found, plans = run_on_database(accounts.list_tenants), run_on_database(load_plans)
    _show([_record(t.id, limits_from(plans[t.plan], t.limits), plan=t.plan) for t in found], as_json=as_json)


@app.command("set")
def set_limits(
    tenant: Tenant,
    plan: Annotated[str | None, typer.Option(help=f"{_PLAN} It clears the tenant's own limits.")] = None,
    monthly_usd: Annotated[str | None, typer.Option(metavar="USD")] = None,
    monthly_runs: Count = None,
    runs_in_flight: Annotated[int | None, typer.Option(metavar="N")] = None,
    requests_per_minute: Count = None,
    storage_mb: Count = None,
    report_days: Annotated[str | None, typer.Option(metavar="N|none", help="Delete runs this long after.")] = None,
    kinds: Names = None,
    depths: Names = None,
    as_json: Json = False,
) -> None:
    """Change a tenant's plan, or override the plan's limits."""
    given = {
        "monthly_usd": monthly_usd,
        "monthly_runs": monthly_runs,
        "runs_in_flight": runs_in_flight,
        "requests_per_minute": requests_per_minute,
        "storage_mb": storage_mb,
        "report_days": report_days,
        "kinds": kinds and [kind_named(name).kind for name in kinds.split(",")],
        "depths": depths and depths.split(","),
    }
    changes = {name: None if value == "none" else value for name, value in given.items() if value is not None}
    limits = run_on_database(partial(accounts.change_tenant, tenant_id=tenant, plan=plan, changes=changes))
    _show([_record(tenant, limits)], as_json=as_json)


@app.command()
def export(tenant: Tenant, file: Annotated[Path, typer.Option("--output", help="The zip to write.")]) -> None:
    """Export all of a tenant's data, as JSON Lines in a zip."""
    with output.new_file(file) as target:
        run_on_database(partial(tenant_data.export, tenant_id=tenant, target=target))
    output.say(f"Wrote {file}")


@app.command()
def erase(
    tenant: Tenant, yes: Annotated[bool, typer.Option("--yes", help="Confirm. This cannot be undone.")] = False
) -> None:
    """Delete a tenant with its keys, documents, runs and reports."""
    if not yes:
        raise CiteproofError(Code.INVALID_INPUT, f"this permanently deletes `{tenant}`; add --yes to confirm")
    run_on_database(partial(tenant_data.erase, tenant_id=tenant))
    output.say(f"Erased {tenant}")


def _show(records: Sequence[dict[str, object]], *, as_json: bool) -> None:
    """Print a line for each tenant, since a table of all its limits is wider than a terminal."""
    if as_json or not records:
        output.records(records, as_json=as_json)
        return
    for record in records:
        limits = (
            f"{name.replace('_', '-')} {_as_typed(name, value)}" for name, value in record.items() if name != "tenant"
        )
        print(f"{record['tenant']}: {', '.join(limits)}")


def _as_typed(name: str, limit: object) -> object:
    if limit is None:
        return "all" if name == "kinds" else "none"
    return ",".join(limit) if isinstance(limit, list) else limit


def _record(tenant: str, limits: Limits, **more: str) -> dict[str, object]:
    return {"tenant": tenant, **more, **limits.model_dump(mode="json")}
