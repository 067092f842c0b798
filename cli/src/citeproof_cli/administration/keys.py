"""`citeproof admin keys`."""

from functools import partial
from typing import Annotated

import typer

from citeproof_admission import accounts
from citeproof_cli import output
from citeproof_cli.administration.tenants import Tenant
from citeproof_cli.database_access import run_on_database
from citeproof_cli.options import Json

app = typer.Typer(help="Users and their API keys.")


@app.command()
def add(
    tenant: Tenant, user: Annotated[str, typer.Argument(help="A user, who is added if new.")], as_json: Json = False
) -> None:
    """Make a key and print it. Only its hash is stored, so it cannot be shown again."""
    key = accounts.new_key()
    key_id = run_on_database(partial(accounts.add_key, tenant_id=tenant, user_id=user, key=key))
    if as_json:
        output.emit({"id": key_id, "tenant": tenant, "user_id": user, "key": key})
    else:
        print(key)


@app.command("list")
def list_keys(tenant: Tenant, as_json: Json = False) -> None:
    """List a tenant's key ids and their users."""
    output.records(
        [key._asdict() for key in run_on_database(partial(accounts.list_keys, tenant_id=tenant))], as_json=as_json
    )


@app.command()
def revoke(tenant: Tenant, key_or_user: Annotated[str, typer.Argument(help="A key's id, or a user.")]) -> None:
    """Revoke one key, or all of one user's."""
    revoked = run_on_database(partial(accounts.revoke_keys, tenant_id=tenant, key_or_user_id=key_or_user))
    output.say(f"Revoked {revoked}")
