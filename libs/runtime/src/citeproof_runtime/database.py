"""PostgreSQL. Nothing here keeps state in a session, so PgBouncer's transaction mode is safe."""

import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import URL, Executable, Row, exc, make_url, text
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_runtime.settings import DatabaseSettings

# No prepared statements: they are session state.
_CONNECTION = {"prepare_threshold": None, "connect_timeout": 10, "keepalives_idle": 30, "client_encoding": "utf8"}
_LIMIT_EXCEEDED = "54"
# A process that is frozen or cut off in a transaction would otherwise keep the others waiting for ever.
_SET_IDLE_TIMEOUT = text("SET LOCAL idle_in_transaction_session_timeout = '30s'")
_SEVERAL_HOSTS = re.compile(r"[^/]*//(?:.*@)?[^/?@]*,[^@]*")


def driver_url(url: str) -> URL:
    """Return a PostgreSQL URL in SQLAlchemy's form, which takes several hosts only as query parameters."""
    if not _SEVERAL_HOSTS.fullmatch(url):
        return make_url(url).set(drivername="postgresql+psycopg")
    try:
        parts = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except psycopg.ProgrammingError:
        # Its message would quote the URL, password included.
        raise exc.ArgumentError("not a PostgreSQL URL") from None
    return URL.create("postgresql+psycopg", parts.pop("user", None), parts.pop("password", None), query=parts)


def role_name(owner: str, service: str) -> str:
    """Return a service's database role. Roles belong to a whole server, so each is named after the tables' owner."""
    return f"{owner}_{service}"


class Database:
    """A pool of connections. Those of a `service` switch to its role if the settings ask for that."""

    def __init__(self, settings: DatabaseSettings, service: str | None = None) -> None:
        url = driver_url(settings.database_url.get_secret_value())
        if service and settings.database_switch_role:
            options = f"{url.query.get('options', '')} -c role={role_name(url.username or '', service)}"
            url = url.update_query_dict({"options": options})
        self._engine = create_async_engine(
            url,
            pool_size=settings.database_connections,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,
            isolation_level="AUTOCOMMIT",
            connect_args=_CONNECTION,
        )
        self._transactional = self._engine.execution_options(isolation_level="READ COMMITTED")

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        async with self._transactional.begin() as connection:
            await connection.execute(_SET_IDLE_TIMEOUT)
            yield connection

    async def rows(self, statement: Executable, values: Mapping[str, Any] | None = None) -> Sequence[Row[Any]]:
        """Run one statement as its own transaction."""
        async with self._engine.connect() as connection:
            result = await connection.execute(statement, values)
            return result.all() if result.returns_rows else ()

    async def row(self, statement: Executable, values: Mapping[str, Any] | None = None) -> Row[Any] | None:
        return next(iter(await self.rows(statement, values)), None)

    async def close(self) -> None:
        await self._engine.dispose()


def is_outage(error: BaseException) -> bool:
    """Return whether the error means that the database is unavailable, rather than that the statement is wrong."""
    cause = error.orig if isinstance(error, exc.DBAPIError) else error
    if isinstance(cause, psycopg.OperationalError):
        return not (cause.sqlstate or "").startswith(_LIMIT_EXCEEDED)
    return isinstance(cause, psycopg.InterfaceError | psycopg.errors.IdleInTransactionSessionTimeout | exc.TimeoutError)


def outage_error(error: BaseException) -> CiteproofError:
    """Return what to tell a caller about an outage. Only a full disk is not worth waiting for."""
    if isinstance(error, exc.DBAPIError) and isinstance(error.orig, psycopg.errors.DiskFull):
        return CiteproofError(Code.DISK_FULL, "the database's disk is full; its operator must free some space")
    return CiteproofError(Code.QUEUE_UNAVAILABLE, "the database is unreachable", retry_after=1)
