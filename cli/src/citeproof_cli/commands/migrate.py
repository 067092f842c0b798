"""`citeproof migrate`."""

import typer

from citeproof_cli.options import STACK

app = typer.Typer()


@app.command(rich_help_panel=STACK)
def migrate() -> None:
    """Bring the database's schema up to date. The local stack does this by itself."""
    from citeproof_cli.database_access import database_url
    from citeproof_runtime import migrations

    with database_url() as url:
        migrations.migrate(url)
    print("The schema is up to date")
