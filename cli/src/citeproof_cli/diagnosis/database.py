"""Checks of PostgreSQL: the server, the schema, tenants, the kill switch, queues and dead letters."""

import time
from collections.abc import AsyncIterator

from pydantic import SecretStr
from sqlalchemy import text
from sqlalchemy.exc import ArgumentError, DBAPIError

from citeproof_admission import accounts, backlog, switches
from citeproof_cli.diagnosis.diagnostics import Diagnostic, fault, ok, warning
from citeproof_cli.stack.programs import OLDEST_POSTGRES
from citeproof_runtime import schema
from citeproof_runtime.database import Database
from citeproof_runtime.failures import redacted
from citeproof_runtime.settings import DatabaseSettings

_SERVER = text("""
SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding,
    current_setting('transaction_read_only')::bool AS read_only, current_setting('max_connections')::int AS most,
    (SELECT sum(numbackends) FROM pg_stat_database) AS connections, extract(epoch FROM now())::float AS now
""")
_LONG_WAIT_SECONDS = 300
_MAX_SKEW_SECONDS = 60


async def check(url: str) -> list[Diagnostic]:
    try:
        database = Database(DatabaseSettings(database_url=SecretStr(url), database_connections=2))
    except (ArgumentError, ValueError):
        return [fault("database", "CITEPROOF_DATABASE_URL is not a PostgreSQL URL")]
    try:
        return [note async for note in _check_server(database)] + [note async for note in _check_contents(database)]
    except DBAPIError as error:
        return [fault("database", f"cannot be used: {redacted(error.orig)}")]
    finally:
        await database.close()


async def _check_server(database: Database) -> AsyncIterator[Diagnostic]:
    (server,) = await database.rows(_SERVER)
    if server.major < OLDEST_POSTGRES:
        yield fault("database", f"PostgreSQL {server.major} is too old; it must be {OLDEST_POSTGRES} or later")
    elif server.encoding != "UTF8":
        yield fault("database", f"its encoding is {server.encoding}, and must be UTF8")
    elif server.read_only:
        yield fault("database", "it is read-only; CITEPROOF_DATABASE_URL must name the primary")
    else:
        state = warning if server.connections > 0.8 * server.most else ok
        yield state(
            "database", f"PostgreSQL {server.major}, with {server.connections} of {server.most} connections in use"
        )
    if (skew := abs(server.now - time.time())) > _MAX_SKEW_SECONDS:
        yield warning("database", f"its clock and this machine's differ by {skew:.0f} seconds")


async def _check_contents(database: Database) -> AsyncIterator[Diagnostic]:
    if pending := ", ".join(each.name for each in await schema.pending_schemas(database)):
        yield fault("schema", f"migrations are pending for {pending}; run `citeproof migrate`")
        return
    revisions = [f"{each.name} {await schema.current_revision(database, each)}" for each in schema.installed_schemas()]
    yield ok("schema", f"revisions: {', '.join(revisions)}")
    if not await accounts.list_tenants(database):
        yield warning("tenants", "there are none; add one with `citeproof admin tenants add`")
    async with database.transaction() as connection:
        if not await switches.research_enabled(connection):
            yield fault("research", "it is switched off; `citeproof admin research on` admits runs again")
    found = await backlog.measure(database)
    slow = [
        fault("queues", f"{queue.length} waiting for {name}, the oldest for {queue.age_seconds / 60:.0f} minutes")
        for name, queue in found.queues.items()
        if queue.age_seconds > _LONG_WAIT_SECONDS
    ]
    for note in slow or [ok("queues", f"{sum(queue.length for queue in found.queues.values())} waiting")]:
        yield note
    if dead := found.dead_letters.total():
        yield warning("dead letters", f"{dead}; see `citeproof admin dead-letters list`")
