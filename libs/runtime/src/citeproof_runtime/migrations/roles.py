"""Creates a database role for each service, and grants it only what that service needs."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, inspect, text

from citeproof_contracts.services import SERVICES
from citeproof_runtime.database import role_name
from citeproof_runtime.schema import Schema
from citeproof_runtime.telemetry import log
from citeproof_views import VIEWS

_CURRENT_USER = text("SELECT rolname, rolcreaterole OR rolsuper FROM pg_roles WHERE rolname = current_user")


def grant_privileges(connection: Connection, schemas: Sequence[Schema]) -> None:
    """Grant what the tables and views declare. Nothing is revoked, since an older release may still be running."""
    roles = _create_roles(connection)
    for schema in schemas:
        for privileges, target, services in _privileges(connection, schema):
            if grantees := ", ".join(roles[service] for service in services if service in roles):
                connection.exec_driver_sql(f"GRANT {privileges} ON {target} TO {grantees}")


def _create_roles(connection: Connection) -> dict[str, str]:
    """Create the roles that are missing, if this user may. Return the quoted name of each service's role."""
    owner, may_create = connection.execute(_CURRENT_USER).one()
    existing = set(connection.scalars(text("SELECT rolname FROM pg_roles")))
    quote = connection.dialect.identifier_preparer.quote_identifier
    roles = {}
    for service in SERVICES:
        if (role := role_name(owner, service)) not in existing:
            if not may_create:
                log.warning("this user may not create roles, so the service must connect as it", role=role)
                continue
            # `ROLE` makes the owner a member, so that its connections can switch to the role.
            connection.exec_driver_sql(f"CREATE ROLE {quote(role)} ROLE {quote(owner)}")
        roles[service] = quote(role)
    return roles


def _privileges(connection: Connection, schema: Schema) -> Iterator[tuple[str, str, Sequence[str]]]:
    """Yield the privileges to grant in a schema, each with its object and the services that get it."""
    yield "USAGE", f"SCHEMA {schema.name}", SERVICES
    yield "SELECT", f"{schema.name}.alembic_version", SERVICES
    for table in schema.metadata.tables.values():
        if schema.name in SERVICES:
            yield "SELECT, INSERT, UPDATE, DELETE", table.fullname, [schema.name]
        for privileges, services in table.info.get("grants", ()):
            yield privileges, table.fullname, services
    # A view may be declared before the release of its owner that creates it.
    created = inspect(connection).get_view_names(schema.name)
    for view in VIEWS.tables.values():
        if view.schema == schema.name and view.name in created:
            yield "SELECT", view.fullname, view.info["readers"]
