"""`python -m citeproof_runtime.migrations`: the migration job, which any one service's image can run."""

import sys

import uvloop
from pydantic import ValidationError

from citeproof_runtime import schema, telemetry
from citeproof_runtime.database import Database, is_outage
from citeproof_runtime.failures import redacted
from citeproof_runtime.migrations import migrate
from citeproof_runtime.settings import DatabaseSettings, describe_settings_error


async def _present(settings: DatabaseSettings) -> int:
    database = Database(settings)
    try:
        return await schema.current_revision(database)
    finally:
        await database.close()


def main() -> None:
    telemetry.configure_logs("citeproof-migrate", "info")
    try:
        settings = DatabaseSettings()
        found = uvloop.run(_present(settings))
        # After a rollback the database is ahead, at a revision that this release's alembic would not know.
        if found < schema.required_revision():
            migrate(settings.database_url.get_secret_value())
    except ValidationError as error:
        sys.exit(describe_settings_error(error))
    except Exception as error:
        if not is_outage(error):
            raise
        sys.exit(f"not migrated; run it again: {redacted(getattr(error, 'orig', error))}")
    telemetry.log.info("schema is ready", was=found, needed=schema.required_revision())


if __name__ == "__main__":
    main()
