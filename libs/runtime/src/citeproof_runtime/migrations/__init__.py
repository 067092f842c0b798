"""Migrates the schemas of the installed packages with alembic. Each schema has its own chain of revisions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, NullPool, create_engine, func, select
from sqlalchemy.schema import CreateSchema

from citeproof_runtime.database import driver_url
from citeproof_runtime.migrations.roles import grant_privileges
from citeproof_runtime.schema import Schema, installed_schemas


def migrate(database_url: str) -> None:
    """Apply all pending migrations and grant the services' privileges, in one transaction: all of it, or none."""
    schemas = installed_schemas()
    with migration_transaction(database_url) as connection:
        for schema in schemas:
            # After a rollback the database is ahead, at a revision that this release's alembic would not know.
            if _revision(connection, schema) < schema.required_revision:
                connection.execute(CreateSchema(schema.name, if_not_exists=True))
                command.upgrade(configuration(connection, schema), "head")
        grant_privileges(connection, schemas)


@contextmanager
def migration_transaction(database_url: str) -> Iterator[Connection]:
    """Open a transaction that waits until no other migration is running."""
    with create_engine(driver_url(database_url), poolclass=NullPool).begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("citeproof migrations"))))
        # Every query queues behind a statement that is waiting for a table, so it is better to fail and be run again.
        connection.execute(select(func.set_config("lock_timeout", "5s", True)))
        yield connection


def configuration(connection: Connection, schema: Schema) -> Config:
    """Return alembic's configuration for one schema."""
    config = Config(attributes={"connection": connection, "schema": schema})
    config.set_main_option("path_separator", "newline")
    for option, folder in (("script_location", Path(__file__).parent), ("version_locations", schema.migrations)):
        config.set_main_option(option, str(folder).replace("%", "%%"))
    return config


def _revision(connection: Connection, schema: Schema) -> int:
    context = MigrationContext.configure(connection, opts={"version_table_schema": schema.name})
    return int(context.get_current_revision() or 0)
