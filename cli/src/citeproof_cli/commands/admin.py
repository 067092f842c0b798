"""`citeproof admin`. Its subcommands need the database libraries, so they are imported only when one is run."""

import typer

from citeproof_cli.options import STACK

app = typer.Typer()


@app.command(
    rich_help_panel=STACK,
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def admin(context: typer.Context) -> None:
    """Manage tenants, keys, plans, the kill switch and dead letters."""
    from citeproof_cli import administration

    administration.app(context.args, prog_name="citeproof admin")
