"""A real PostgreSQL and a real NATS, from the local stack's launcher."""

import secrets
from dataclasses import dataclass

import psycopg
from pydantic import SecretStr

from citeproof_cli.stack import servers
from citeproof_runtime.migrations import migrate
from citeproof_runtime.settings import Settings

TENANTS = ("acme", "globex")
QUICK = {"lease_seconds": 3, "retry_seconds": 0.05, "drain_seconds": 5}
# Each service works under its own role, so a query that strays into another's tables fails.
CONFINED = {"database_switch_role": True}
# A test's own SQL names tables without their schemas.
SEARCH_PATH = "-c search_path=public,runtime,models,admission,gather,publish"


def key_of(tenant, user="owner"):
    return f"cp_test_{tenant}_{user}"


def start_postgres(folder, servers=servers, **settings):
    """Start PostgreSQL with a migrated database named `template`, for tests to copy."""
    postgres = servers.Postgres(folder, secrets.token_hex(8), settings={"max_connections": "300", **settings})
    postgres.start()
    migrate(new_database(postgres.url, "template", "template0"))
    return postgres


def new_database(server_url, name=None, template="template"):
    name = name or f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f'CREATE DATABASE "{name}" TEMPLATE "{template}"')
    return f"{server_url.rpartition('/')[0]}/{name}"


@dataclass
class Backend:
    """One database, which has the tenants `acme` and `globex` on the `local` plan, and one broker."""

    database_url: str
    nats: servers.Nats

    @classmethod
    def start(cls, postgres_url, folder, servers=servers):
        nats = servers.Nats(folder, "services", {tenant: f"{tenant}-secret" for tenant in TENANTS})
        nats.start()
        backend = cls(new_database(postgres_url), nats)
        for tenant in TENANTS:
            backend.sql("INSERT INTO tenants (id, plan) VALUES (%s, 'local')", tenant)
            backend.add_user(tenant, "owner")
        return backend

    def add_user(self, tenant, user):
        self.sql("INSERT INTO users (tenant_id, id) VALUES (%s, %s)", tenant, user)
        self.sql(
            "INSERT INTO api_keys (id, sha256, tenant_id, user_id) VALUES (%s, encode(sha256(%s), 'hex'), %s, %s)",
            *(f"{tenant}-{user}", key_of(tenant, user).encode(), tenant, user),
        )
        return key_of(tenant, user)

    def limit(self, tenant, **limits):
        self.sql("UPDATE tenants SET limits = limits || %s WHERE id = %s", psycopg.types.json.Jsonb(limits), tenant)

    def sql(self, statement, *values):
        with psycopg.connect(self.database_url, autocommit=True, options=SEARCH_PATH) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else []

    def value(self, statement, *values):
        return self.sql(statement, *values)[0][0]

    def nats_url(self, tenant):
        return self.nats.url_of(tenant, f"{tenant}-secret")

    def settings(self, **changes):
        urls = {"database_url": SecretStr(self.database_url), "broker_url": SecretStr(self.nats.url)}
        return Settings(**{**urls, **QUICK, **CONFINED, **changes})

    @property
    def environment(self):
        settings = {"database_url": self.database_url, "broker_url": self.nats.url, **QUICK, **CONFINED}
        return {f"CITEPROOF_{name.upper()}": str(value) for name, value in settings.items()}
