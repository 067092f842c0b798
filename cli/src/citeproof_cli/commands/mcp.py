"""`citeproof mcp`."""

from functools import partial

import typer

from citeproof_cli.options import RESEARCH

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def mcp() -> None:
    """Give an agent check, ask, ground and search, as an MCP server on standard input and output."""
    from citeproof_cli.agents.server import server
    from citeproof_cli.connection import connect

    server(partial(connect, current=True)).run()
