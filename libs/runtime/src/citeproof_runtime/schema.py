"""Checks that the database has the schema that this release needs. A later one will do: migrations only add."""

import asyncio
from pathlib import Path

from psycopg.errors import UndefinedTable
from sqlalchemy import exc, text

from citeproof_runtime.database import Database, is_outage
from citeproof_runtime.telemetry import log

_POLL_SECONDS = 2


def required_revision() -> int:
    """Return this release's latest revision. It is read from the migrations' file names, so needs no alembic."""
    return max(int(file.name[:4]) for file in (Path(__file__).parent / "migrations" / "versions").glob("[0-9]*.py"))


async def current_revision(database: Database) -> int:
    """Return the database's revision, or 0 if it was never migrated."""
    try:
        rows = await database.rows(text("SELECT version_num FROM alembic_version"))
    except exc.ProgrammingError as error:
        if isinstance(error.orig, UndefinedTable):
            return 0
        raise
    return max((int(revision) for (revision,) in rows), default=0)


async def wait_until_migrated(database: Database) -> None:
    """Wait for the migration. A release rolled out before it must take no work, since all of it would fail."""
    while True:
        try:
            if (found := await current_revision(database)) >= required_revision():
                return
            log.warning("waiting for the migration", schema=found, needed=required_revision())
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("database unreachable")
        await asyncio.sleep(_POLL_SECONDS)
