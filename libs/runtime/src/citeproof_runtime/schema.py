"""A PostgreSQL schema with its tables and migrations, and the check that a database is recent enough for a service."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from psycopg.errors import InsufficientPrivilege, UndefinedColumn, UndefinedTable
from sqlalchemy import Executable, MetaData, Row, column, exc, select, table

from citeproof_contracts.services import SERVICES
from citeproof_runtime.database import Database, is_outage
from citeproof_runtime.telemetry import log
from citeproof_views import VIEWS

_POLL_SECONDS = 2
_NOT_MIGRATED = (UndefinedTable, UndefinedColumn, InsufficientPrivilege)


@dataclass(frozen=True)
class Schema:
    """The tables that one service or library owns. A package declares it as a `citeproof.schemas` entry point."""

    name: str
    migrations: Path

    @cached_property
    def metadata(self) -> MetaData:
        return MetaData(self.name, naming_convention={"ix": "%(table_name)s_%(column_0_N_name)s_idx"})

    @property
    def required_revision(self) -> int:
        """This release's latest revision. It is read from the migrations' file names, so needs no alembic."""
        return max(int(file.name[:4]) for file in self.migrations.glob("[0-9]*.py"))


def grants(*privileges: tuple[str, Sequence[str]]) -> dict[str, object]:
    """Return a library table's `info`: SQL privileges, each with the services that get them.

    A service's own tables need none, since it may read and write them all.
    """
    return {"grants": privileges}


def installed_schemas(service: str | None = None) -> list[Schema]:
    """Return the installed packages' schemas, the runtime's first. With `service`, leave out other services'."""
    declared = sorted(entry_points(group="citeproof.schemas"), key=lambda entry: (entry.name != "runtime", entry.name))
    return [entry.load() for entry in declared if service in (None, entry.name) or entry.name not in SERVICES]


async def current_revision(database: Database, schema: Schema) -> int:
    """Return a schema's revision in the database, or 0 if it was never migrated."""
    versions = table("alembic_version", column("version_num"), schema=schema.name)
    return max((int(revision) for (revision,) in await _rows_if_migrated(database, select(versions)) or ()), default=0)


async def pending_schemas(database: Database, service: str | None = None) -> list[Schema]:
    """Return the installed schemas that have migrations to apply. With `service`, leave out other services'."""
    schemas = installed_schemas(service)
    return [schema for schema in schemas if await current_revision(database, schema) < schema.required_revision]


async def missing_for(database: Database, service: str) -> list[str]:
    """Return the revisions and views that a service needs and the database lacks. Later ones will do."""
    revisions = [f"{each.name} revision {each.required_revision}" for each in await pending_schemas(database, service)]
    read = (view for view in VIEWS.tables.values() if service in view.info["readers"])
    views = [view.fullname for view in read if await _rows_if_migrated(database, select(view).limit(0)) is None]
    return revisions + views


async def wait_until_migrated(database: Database, service: str) -> None:
    """Wait for the migration. A release rolled out before it must take no work, since all of it would fail."""
    while True:
        try:
            if not (missing := await missing_for(database, service)):
                return
            log.warning("waiting for the migration", missing=missing)
        except Exception as error:
            if not is_outage(error):
                raise
            log.warning("database unreachable")
        await asyncio.sleep(_POLL_SECONDS)


async def _rows_if_migrated(database: Database, query: Executable) -> Sequence[Row[Any]] | None:
    try:
        return await database.rows(query)
    except exc.ProgrammingError as error:
        if isinstance(error.orig, _NOT_MIGRATED):
            return None
        raise
