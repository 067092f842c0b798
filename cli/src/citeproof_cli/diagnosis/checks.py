"""The entry point of `citeproof doctor`."""

import asyncio
import os

from citeproof_cli.diagnosis import broker, database, endpoints, machine, variables
from citeproof_cli.diagnosis.diagnostics import Diagnostic, warning
from citeproof_cli.stack.home import Home


def run_checks() -> list[Diagnostic]:
    """Work out whether the environment describes a deployment or the local stack, and check each part of it."""
    home = Home.chosen()
    url, api_key, database_url, broker_url = (
        os.environ.get(f"CITEPROOF_{name}", "").strip() for name in ("URL", "API_KEY", "DATABASE_URL", "BROKER_URL")
    )
    notes = [*variables.check()]
    if home.serves(url) if url else not (database_url and broker_url):
        notes += [*machine.check(home), *machine.models()]
        if home.state_file.exists() and (stack := home.state()):
            url, api_key = url or stack.url, api_key if url else stack.api_key
            database_url, broker_url = stack.database_url, stack.broker_url
    elif not database_url:
        notes.append(
            warning("database", "not checked; set CITEPROOF_DATABASE_URL and CITEPROOF_BROKER_URL to check it")
        )
    if database_url:
        notes += asyncio.run(database.check(database_url))
    if broker_url:
        notes += asyncio.run(broker.check(broker_url))
    if url:
        notes += endpoints.api(url, api_key)
    return [*notes, *endpoints.collector()]
