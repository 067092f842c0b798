"""Alembic's entry point: all pending migrations in one transaction, one migrator at a time."""

from alembic import context
from sqlalchemy import NullPool, create_engine, func, select

from citeproof_runtime.migrations import declared_schema

with create_engine(context.config.attributes["url"], poolclass=NullPool).begin() as connection:
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("citeproof migrations"))))
    # Every query queues behind a statement that is waiting for a table, so it is better to fail and be run again.
    connection.execute(select(func.set_config("lock_timeout", "5s", True)))
    context.configure(connection=connection, target_metadata=declared_schema())
    context.run_migrations()
