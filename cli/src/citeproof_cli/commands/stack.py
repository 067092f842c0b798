"""`citeproof up`, `down`, `status` and `env`."""

import os

import typer

from citeproof_cli import output
from citeproof_cli.options import STACK, Json
from citeproof_cli.stack import launcher
from citeproof_cli.stack.home import Home

app = typer.Typer()


@app.command(rich_help_panel=STACK)
def up(as_json: Json = False) -> None:
    """Start the local stack, and keep it running until `down`. It prints a link that signs in to the web page."""
    from citeproof_client import Client

    home = Home.chosen()
    state = launcher.ensure_running(home, output.say, current=True)
    home.pin.touch()
    link = Client(state.url, state.api_key).sign_in_link()
    if as_json:
        output.emit({"running": True, "pid": state.pid, "url": state.url, "sign_in_url": link})
    else:
        print(f"citeproof is running. This link signs you in, once, within 15 minutes:\n{link}")


@app.command(rich_help_panel=STACK)
def down(as_json: Json = False) -> None:
    """Stop the local stack. Its data stays, and unfinished runs resume at the next start."""
    stopped = launcher.stop(Home.chosen())
    if as_json:
        output.emit({"running": False, "stopped": stopped})
    else:
        print("Stopped the local stack" if stopped else "The local stack is not running")


@app.command(rich_help_panel=STACK)
def status(as_json: Json = False) -> None:
    """Say whether the local stack is running."""
    home = Home.chosen()
    state = home.state()
    if as_json:
        facts = {"running": bool(state), "pid": state and state.pid, "url": state and state.url}
        output.emit({**facts, "home": home.path, "log": home.log})
    else:
        print(f"Running at {state.url} (pid {state.pid})" if state else "Not running; any command starts it")
        print(f"Data and log: {home.path}")


@app.command(rich_help_panel=STACK)
def env(as_json: Json = False) -> None:
    """Print the variables with which other programs reach the local stack, starting it if need be."""
    from citeproof_client import discovery

    if named := discovery.deployment():
        values = (*named, os.environ.get("CITEPROOF_NATS_URL", ""))
    else:
        state = launcher.ensure_running(Home.chosen(), output.say, current=True)
        values = state.url, state.api_key, state.nats_url
    variables = dict(zip(("CITEPROOF_URL", "CITEPROOF_API_KEY", "CITEPROOF_NATS_URL"), values, strict=True))
    if as_json:
        output.emit(variables)
    else:
        print(*(f"{name}={value}" for name, value in variables.items()), sep="\n")
