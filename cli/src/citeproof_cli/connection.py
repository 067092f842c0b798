"""The API that a command talks to: a deployment, or the local stack."""

import os
import sys
from collections.abc import Iterable

from citeproof_cli import output
from citeproof_cli.stack import launcher
from citeproof_cli.stack.home import Home
from citeproof_client import Client, discovery


def connect(*, current: bool = False, models: Iterable[str] = ()) -> Client:
    """Return a client for the configured deployment, or else for the local stack, starting it if needed.

    With `current`, a local stack that has other settings is restarted; commands that start work set it. `models` names
    the roles of the local models to download first.
    """
    home, named = Home.chosen(), discovery.deployment()
    if named and not home.serves(named[0]):
        return Client(*named)
    prepare_models(models)

    def running(*, current: bool = False) -> tuple[str, str]:
        state = launcher.ensure_running(home, output.say, current=current)
        return state.url, named[1] if named else state.api_key

    # If CITEPROOF_URL points at this stack (from `citeproof env`), start it if it has stopped, but never restart it.
    return Client(*running(current=current and not named), revive=running)


def prepare_models(roles: Iterable[str]) -> None:
    """Download any missing local models. The services would do it anyway, but here the user sees the progress."""
    from citeproof_models.local import store
    from citeproof_models.local.catalog import Role

    # Hosted models take the large judge's place.
    hosted = os.environ.get("CITEPROOF_MODEL", "").strip().lower() not in ("", "local")
    needed = [Role(role) for role in roles if not (hosted and role == Role.LARGE_JUDGE)]
    if not (missing := [role for role in needed if not store.is_ready(role)]):
        return
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

    output.say("Fetching the local models; this happens once")
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
    with Progress(
        *columns, console=output.console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=None)

        def show(what: str, done: int, total: int) -> None:
            if what != bar.tasks[0].description:
                output.say(what)
            bar.update(task, description=what, completed=done, total=total or None)

        store.prepare(missing, show)
