import secrets

import psycopg
import pytest
from alembic import command
from sqlalchemy import exc, make_url, select, text

from citeproof_cli.stack.servers import free_port
from citeproof_contracts.services import SERVICES
from citeproof_runtime import migrations, schema
from citeproof_runtime.database import Database
from citeproof_runtime.migrations import configuration, migrate, migration_transaction
from citeproof_runtime.settings import DatabaseSettings
from citeproof_views import VIEWS
from tests.support.backends import new_database

SCHEMAS = {each.name: each for each in schema.installed_schemas()}


@pytest.fixture(scope="module")
def database_url(postgres_url):
    return new_database(postgres_url)


def privileges(database_url, service, relation):
    """Return what a service's role may do to a table or a view, or to any of its columns."""
    with psycopg.connect(database_url) as connection:
        ask = "SELECT has_{}_privilege(current_user || '_' || %s, %s, %s)"
        return {
            privilege
            for privilege, scope in {
                "SELECT": "any_column",
                "INSERT": "any_column",
                "UPDATE": "any_column",
                "DELETE": "table",
            }.items()
            if connection.execute(ask.format(scope), [service, relation, privilege]).fetchone()[0]
        }


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_migrations_make_the_tables_that_the_code_declares(database_url, name):
    numbers = sorted(int(file.name[:4]) for file in SCHEMAS[name].migrations.glob("[0-9]*.py"))
    assert numbers == list(range(1, len(numbers) + 1))
    with migration_transaction(database_url) as connection:
        # Raises, naming each difference, if another migration could be generated.
        command.check(configuration(connection, SCHEMAS[name]))


def test_every_table_has_an_owner_and_every_view_is_declared(database_url):
    with psycopg.connect(database_url) as connection:
        unowned = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        views = connection.execute("SELECT schemaname, viewname FROM pg_views WHERE schemaname = ANY(%s)", [[*SCHEMAS]])
        assert unowned == [("alembic_version",)]
        assert {".".join(view) for view in views} == set(VIEWS.tables)


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_has_no_privilege_on_another_services_tables(database_url, service):
    for owner in set(SERVICES) & set(SCHEMAS) - {service}:
        for table in SCHEMAS[owner].metadata.tables:
            assert privileges(database_url, service, table) == set(), table
    for name, view in VIEWS.tables.items():
        assert privileges(database_url, service, name) == ({"SELECT"} if service in view.info["readers"] else set())


@pytest.mark.parametrize(
    ("service", "statement"),
    [
        ("gather", "UPDATE admission.uploads SET queued_at = now()"),
        ("gather", "UPDATE admission.uploads_v1 SET read_at = now()"),
        ("publish", "SELECT text FROM gather.documents"),
        ("synthesize", "SELECT choice FROM admission.decisions"),
        ("verify", "UPDATE runtime.runs SET input = '{}'"),
    ],
)
async def test_a_stray_query_fails(resources, service, statement):
    with pytest.raises(exc.ProgrammingError, match="permission denied"):
        await resources.for_service(service).database.rows(text(statement))


async def test_a_service_can_log_in_as_its_role(database_url):
    url, password = make_url(database_url), secrets.token_hex(8)
    with psycopg.connect(database_url, autocommit=True) as connection:
        connection.execute(f"ALTER ROLE {url.username}_verify LOGIN PASSWORD '{password}'")
    own = url.set(username=f"{url.username}_verify", password=password).render_as_string(hide_password=False)
    database = Database(DatabaseSettings(database_url=own), "verify")
    assert await schema.missing_for(database, "verify") == []
    await database.close()


async def test_one_user_who_may_not_create_roles_is_enough(postgres_url):
    user = f"small_{secrets.token_hex(4)}"
    with psycopg.connect(postgres_url, autocommit=True) as server:
        server.execute(f"CREATE ROLE {user} LOGIN PASSWORD 'secret'")
        server.execute(f"CREATE DATABASE {user} OWNER {user} TEMPLATE template0")
    url = make_url(postgres_url).set(username=user, password="secret", database=user)
    migrate(url.render_as_string(hide_password=False))
    database = Database(DatabaseSettings(database_url=url.render_as_string(hide_password=False)))
    assert [await schema.missing_for(database, service) for service in SERVICES] == [[]] * len(SERVICES)
    await database.close()


async def test_a_url_may_name_several_hosts(database_url):
    url = make_url(database_url)
    hosts = f"127.0.0.1:{free_port()},{url.host}:{url.port}"
    several = f"postgresql://{url.username}:{url.password}@{hosts}/{url.database}?target_session_attrs=read-write"
    migrate(several)
    database = Database(DatabaseSettings(database_url=several, database_switch_role=True), "gather")
    assert await database.row(select(text("current_user"))) == (f"{url.username}_gather",)
    await database.close()


def test_a_readers_own_migration_grants_it_another_services_view(postgres_url, monkeypatch):
    url = new_database(postgres_url)
    monkeypatch.setitem(VIEWS.tables["gather.documents_v1"].info, "readers", ["verify"])
    monkeypatch.setattr(migrations, "installed_schemas", lambda: schema.installed_schemas("verify"))
    migrate(url)
    assert privileges(url, "verify", "gather.documents_v1") == {"SELECT"}
