"""Declares a view's name, columns and readers."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Column, MetaData, Table
from sqlalchemy.types import TypeEngine

VIEWS = MetaData()


def view(name: str, readers: Sequence[str], /, **columns: TypeEngine[Any] | type[TypeEngine[Any]]) -> Table:
    """Declare the view `owner.name`. The migration job grants SELECT on it to the services named in `readers`."""
    owner, _, name = name.partition(".")
    declared = (Column(column, type_) for column, type_ in columns.items())
    return Table(name, VIEWS, *declared, schema=owner, info={"readers": readers})
