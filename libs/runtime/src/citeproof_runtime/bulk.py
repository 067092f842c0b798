"""Statements on thousands of rows or ids. The driver is far slower with a parameter for each."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ARRAY, ColumnElement, Table, Text, any_, cast, column, func, literal, select
from sqlalchemy.dialects.postgresql import JSON, Insert, insert


def among(key: ColumnElement[Any], ids: Iterable[str]) -> ColumnElement[bool]:
    """Return `key IN ids`. The ids are sent as one string, so none may hold a comma."""
    return key == any_(cast(func.string_to_array(",".join(ids), ","), ARRAY(key.type)))


def insert_many(table: Table, rows: Sequence[Mapping[str, Any]]) -> Insert:
    """Return an INSERT of rows that have the same keys. They are sent as one JSON text, so none may hold bytes."""
    columns = [column(name, table.c[name].type) for name in rows[0]]
    records = func.json_to_recordset(cast(literal(to_json(rows).decode(), Text), JSON)).table_valued(*columns)
    return insert(table).from_select(
        list(rows[0]), select(records.render_derived(with_types=True)), include_defaults=False
    )
