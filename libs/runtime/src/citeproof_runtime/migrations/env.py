"""Alembic's entry point: runs one schema's migrations in the caller's transaction."""

from alembic import context

schema = context.config.attributes["schema"]

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=schema.metadata,
    version_table_schema=schema.name,
    include_schemas=True,
    include_name=lambda name, kind, _parents: kind != "schema" or name == schema.name,
)
context.run_migrations()
