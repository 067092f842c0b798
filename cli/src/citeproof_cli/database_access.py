"""Direct database access for operators' commands, on a deployment or on the local stack."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from psycopg.errors import UndefinedTable
from pydantic import SecretStr
from sqlalchemy.exc import ArgumentError, DBAPIError

from citeproof_cli import output
from citeproof_cli.stack import launcher
from citeproof_cli.stack.home import Home
from citeproof_client import discovery
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime import schema
from citeproof_runtime.database import Database
from citeproof_runtime.failures import redacted
from citeproof_runtime.settings import DatabaseSettings

Result = TypeVar("Result")


@contextmanager
def database_url() -> Iterator[str]:
    """Yield the database URL. Database errors inside the block are raised as `CiteproofError`."""
    home, named = Home.chosen(), discovery.deployment()
    if not (url := os.environ.get("CITEPROOF_DATABASE_URL")):
        if named and not home.serves(named[0]):
            raise CiteproofError(Code.INVALID_INPUT, "CITEPROOF_DATABASE_URL: set it to work on a deployment")
        url = _local_database_url(home)
    try:
        yield url
    except ArgumentError:
        raise CiteproofError(Code.INVALID_INPUT, "CITEPROOF_DATABASE_URL: is not a PostgreSQL URL") from None
    except DBAPIError as error:
        cause = (
            "its tables are missing or out of date; run `citeproof migrate`"
            if isinstance(error.orig, UndefinedTable)
            else error.orig
        )
        raise CiteproofError("database_unavailable", f"the database cannot be used: {redacted(cause)}") from None


def _local_database_url(home: Home) -> str:
    """Return the local stack's database. A stack that an older release started is restarted, which migrates it."""
    url = launcher.ensure_running(home, output.say, current=False).database_url
    if _run(url, schema.pending_schemas):
        return launcher.ensure_running(home, output.say, current=True).database_url
    return url


def run_on_database(work: Callable[[Database], Awaitable[Result]]) -> Result:
    with database_url() as url:
        return _run(url, work)


def _run(url: str, work: Callable[[Database], Awaitable[Result]]) -> Result:
    async def run(database: Database) -> Result:
        try:
            return await work(database)
        finally:
            await database.close()

    return asyncio.run(run(Database(DatabaseSettings(database_url=SecretStr(url)))))
