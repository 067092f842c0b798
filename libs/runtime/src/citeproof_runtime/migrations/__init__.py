"""The schema's history, run by alembic."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

from citeproof_runtime import tables
from citeproof_runtime.database import driver_url


def configuration(database_url: str) -> Config:
    config = Config(attributes={"url": driver_url(database_url)})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(database_url: str) -> None:
    command.upgrade(configuration(database_url), "heads")


def declared_schema() -> MetaData:
    for owner in iter_modules(tables.__path__):
        import_module(f"{tables.__name__}.{owner.name}")
    return tables.metadata
