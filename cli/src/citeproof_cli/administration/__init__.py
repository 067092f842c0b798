"""The commands of `citeproof admin`."""

import typer

from citeproof_cli.administration import dead_letters, keys, service, signing_keys, tenants

app = typer.Typer(
    help="These work on CITEPROOF_DATABASE_URL or, without it, on the local stack.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(service.app)
app.add_typer(tenants.app, name="tenants", no_args_is_help=True)
app.add_typer(keys.app, name="keys", no_args_is_help=True)
app.add_typer(signing_keys.app, name="signing-keys", no_args_is_help=True)
app.add_typer(dead_letters.app, name="dead-letters", no_args_is_help=True)
