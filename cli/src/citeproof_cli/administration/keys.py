"""`citeproof admin keys`."""

import re
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Annotated

import typer

from citeproof_admission import accounts
from citeproof_cli import output
from citeproof_cli.administration.tenants import Tenant
from citeproof_cli.database_access import run_on_database
from citeproof_cli.options import Json
from citeproof_cli.team_output import print_keys
from citeproof_contracts.access import Role
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import users

app = typer.Typer(help="Users and their API keys.")

_UNITS = {"d": "days", "h": "hours", "m": "minutes", "s": "seconds"}


@app.command()
def add(
    tenant: Tenant,
    user: Annotated[str, typer.Argument(help="A user, who is added if new.")],
    role: Annotated[
        Role | None,
        typer.Option(case_sensitive=False, help="For all of the user's keys. Default: as it is, or admin if new."),
    ] = None,
    expires: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Such as 90d, 12h, 30m or 2030-01-31 (UTC). Default: never.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make a key and print it. Only its hash is stored, so it cannot be shown again."""
    key, expires_at = users.new_key(), expiry(expires, datetime.now(UTC)) if expires is not None else None
    stored = run_on_database(
        partial(accounts.add_key, tenant_id=tenant, user_id=user, key=key, role=role, expires_at=expires_at)
    )
    if as_json:
        output.emit(stored, tenant=tenant, key=key)
    else:
        until = f"expires at {expires_at:%Y-%m-%d %H:%M} UTC" if expires_at else "does not expire"
        output.say(f"{user} is {stored.role.with_article} of {tenant}. This key {until}.")
        print(key)


def expiry(typed: str, now: datetime) -> datetime:
    """Read a length of time from `now`, or an ISO 8601 date or time. A date means its start, in UTC."""
    try:
        if length := re.fullmatch(r"([0-9]+) ?([dhms])", typed.strip().lower()):
            moment = now + timedelta(**{_UNITS[length[2]]: int(length[1])})
        else:
            moment = datetime.fromisoformat(typed.strip())
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        message = "--expires: must be a length such as 90d, 12h or 30m, or a date such as 2030-01-31"
        raise CiteproofError(Code.INVALID_INPUT, message) from None
    if moment <= now:
        raise CiteproofError(Code.INVALID_INPUT, "--expires: is in the past")
    return moment


@app.command("list")
def list_keys(tenant: Tenant, as_json: Json = False) -> None:
    """List a tenant's key ids, with their users, roles and expiry."""
    print_keys(run_on_database(partial(accounts.list_keys, tenant_id=tenant)), as_json=as_json)


@app.command()
def revoke(tenant: Tenant, key_or_user: Annotated[str, typer.Argument(help="A key's id, or a user.")]) -> None:
    """Revoke one key, or all of one user's. Their browser sessions end."""
    revoked = run_on_database(partial(accounts.revoke_keys, tenant_id=tenant, key_or_user_id=key_or_user))
    output.say(f"Revoked {revoked}")


@app.command("set-role")
def set_role(
    tenant: Tenant,
    user: Annotated[str, typer.Argument(help="A user, who is added if new.")],
    role: Annotated[Role, typer.Argument(case_sensitive=False)],
) -> None:
    """Change a user's role. It holds at once, for all of their keys and sessions."""
    run_on_database(partial(accounts.set_role, tenant_id=tenant, user_id=user, role=role))
    output.say(f"{user} is {role.with_article} of {tenant}")
