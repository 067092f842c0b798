"""`citeproof admin signing-keys`."""

from functools import partial
from typing import Annotated

import typer

from citeproof_cli import output
from citeproof_cli.database_access import run_on_database
from citeproof_cli.options import Json
from citeproof_publish import signing_keys

app = typer.Typer(help="The keys that sign bundles.")


@app.command("list")
def list_keys(as_json: Json = False) -> None:
    """List the published keys, the current one first."""
    hidden = None if as_json else {"public_key"}
    keys = run_on_database(signing_keys.published).keys
    output.records([key.model_dump(mode="json", exclude=hidden) for key in keys], as_json=as_json)


@app.command()
def rotate() -> None:
    """Sign with a new key from now on. The old one stays published, so its bundles still pass."""
    output.say(f"Bundles are now signed by the key {run_on_database(signing_keys.rotate)}")


@app.command()
def revoke(key_id: Annotated[str, typer.Argument(help="The id of a key that may have been stolen.")]) -> None:
    """Stop publishing a key, so that its bundles no longer pass against the published keys."""
    run_on_database(partial(signing_keys.revoke, key_id=key_id))
    output.say(f"Revoked {key_id}. Auditors must fetch the published keys again.")
