"""`citeproof whoami`, `share`, `users`, `keys` and `audit-log`."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import TEAM, AuditAction, AuditLimit, AuditUser, Json, require_one_of
from citeproof_cli.team_output import print_audit_entries, print_keys, readers_of

if TYPE_CHECKING:
    from citeproof_client import Client

app = typer.Typer()
users = typer.Typer(no_args_is_help=True, help="List the tenant's users, and set their roles.")
keys = typer.Typer(no_args_is_help=True, help="List and revoke API keys.")
app.add_typer(users, name="users", rich_help_panel=TEAM)
app.add_typer(keys, name="keys", rich_help_panel=TEAM)


def _client() -> "Client":
    from citeproof_cli.connection import connect

    return connect()


@app.command(rich_help_panel=TEAM)
def whoami(as_json: Json = False) -> None:
    """Show your user, role and tenant."""
    user = _client().me()
    if as_json:
        output.emit(user)
    else:
        print(f"{user.user_id}, {user.role.with_article} of {user.tenant_id}")


@app.command(rich_help_panel=TEAM)
def share(
    collection: Annotated[str, typer.Argument(help="A collection. A new one is made, empty.", show_default=False)],
    user: Annotated[
        list[str] | None, typer.Option(help="Who may use it, in place of any named before. Repeatable.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="Open it to the whole tenant again.")] = False,
    as_json: Json = False,
) -> None:
    """Limit a collection, and every report that read it, to named users and the admins."""
    require_one_of({"--user": user or None, "--everyone": everyone or None})
    named = None if everyone else [name for given in user or () for name in given.replace(",", " ").split()]
    changed = _client().share_collection(collection, named)
    if as_json:
        output.emit(changed)
    held = output.pluralize(changed.size, "document")
    output.say(f"{changed.name} ({held}) and its reports are open to {readers_of(changed)}.")


@users.command("list")
def list_users(as_json: Json = False) -> None:
    """List the users and their roles."""
    output.records([user.model_dump(exclude={"tenant_id"}) for user in _client().users()], as_json=as_json)


@users.command("set-role")
def set_role(
    user: Annotated[str, typer.Argument(help="A user, who is added if new.")],
    role: Annotated[str, typer.Argument(help="viewer, member or admin.")],
) -> None:
    """Change a user's role. It holds at once, for all of their keys and sessions."""
    changed = _client().set_role(user, role)
    output.say(f"{changed.user_id} is {changed.role.with_article} of {changed.tenant_id}")


@keys.command("list")
def list_keys(as_json: Json = False) -> None:
    """List your keys or, for an admin, everyone's."""
    print_keys(_client().api_keys(), as_json=as_json)


@keys.command()
def revoke(key_id: Annotated[str, typer.Argument(help="The id that `citeproof keys list` gives.")]) -> None:
    """Revoke a key. Its browser sessions end."""
    _client().revoke_key(key_id)
    output.say(f"Revoked {key_id}")


@app.command("audit-log", rich_help_panel=TEAM)
def audit_log(
    user: AuditUser = None, action: AuditAction = None, limit: AuditLimit = 100, as_json: Json = False
) -> None:
    """List sign-ins, refusals, exports, deletions, decisions and changes of access, newest first. For admins."""
    print_audit_entries(islice(_client().audit_log(user, action), limit), as_json=as_json)
