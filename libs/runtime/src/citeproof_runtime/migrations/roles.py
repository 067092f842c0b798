"""Creates a database role for each service, and grants it only what that service needs."""

from collections.abc import Iterator, Sequence
from itertools import chain

from sqlalchemy import Connection, func, select, text

from citeproof_contracts.services import SERVICES
from citeproof_runtime.database import role_name
from citeproof_runtime.schema import Schema
from citeproof_runtime.telemetry import log
from citeproof_views import VIEWS

# Privileges, their object, and the services that get them.
_Grant = tuple[str, str, Sequence[str]]
_CURRENT_USER = text("SELECT rolname, rolcreaterole OR rolsuper FROM pg_roles WHERE rolname = current_user")


def grant_privileges(connection: Connection, schemas: Sequence[Schema]) -> None:
    """Grant what the tables and views declare. Nothing is revoked, since an older release may still be running."""
    roles = _create_roles(connection)
    for privileges, target, services in chain(*map(_table_privileges, schemas), _view_privileges(connection)):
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


def _table_privileges(schema: Schema) -> Iterator[_Grant]:
    yield "USAGE", f"SCHEMA {schema.name}", SERVICES
    yield "SELECT", f"{schema.name}.alembic_version", SERVICES
    for table in schema.metadata.tables.values():
        if schema.name in SERVICES:
            yield "SELECT, INSERT, UPDATE, DELETE", table.fullname, [schema.name]
        for privileges, services in table.info.get("grants", ()):
            yield privileges, table.fullname, services


def _view_privileges(connection: Connection) -> Iterator[_Grant]:
    """Yield the grants on the views that exist, whoever owns them: a new reader may be released before the owner."""
    for view in VIEWS.tables.values():
        if connection.scalar(select(func.to_regclass(view.fullname))):
            yield "SELECT", view.fullname, view.info["readers"]
