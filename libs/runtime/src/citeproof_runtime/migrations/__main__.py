"""`python -m citeproof_runtime.migrations`: the job that migrates the schemas of the installed packages."""

import sys

from pydantic import ValidationError

from citeproof_runtime import schema, telemetry
from citeproof_runtime.database import is_outage
from citeproof_runtime.failures import redacted
from citeproof_runtime.migrations import migrate
from citeproof_runtime.settings import DatabaseSettings, describe_settings_error


def main() -> None:
    telemetry.configure_logs("citeproof-migrate", "info")
    try:
        migrate(DatabaseSettings().database_url.get_secret_value())
    except ValidationError as error:
        sys.exit(describe_settings_error(error))
    except Exception as error:
        if not is_outage(error):
            raise
        sys.exit(f"not migrated; run it again: {redacted(getattr(error, 'orig', error))}")
    telemetry.log.info("schema is ready", schemas=[each.name for each in schema.installed_schemas()])


if __name__ == "__main__":
    main()
