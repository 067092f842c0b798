"""Alembic's entry point: all pending migrations in one transaction, one migrator at a time."""

from alembic import context
from sqlalchemy import NullPool, create_engine, func, select

from citeproof_runtime.migrations import declared_schema

with create_engine(context.config.attributes["url"], poolclass=NullPool).begin() as connection:
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("citeproof migrations"))))
    context.configure(connection=connection, target_metadata=declared_schema())
    context.run_migrations()
