"""Keys, audit entries and a collection's users, as the commands print them."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from citeproof_cli import output
from citeproof_contracts.values import Value

if TYPE_CHECKING:
    from citeproof_contracts.access import AuditEntry, Key
    from citeproof_contracts.library import Collection


def readers_of(collection: "Collection") -> str:
    if collection.users is None:
        return "everyone"
    return f"{', '.join(collection.users)} and admins" if collection.users else "admins"


def print_keys(keys: Iterable["Key"], *, as_json: bool) -> None:
    _print_rows(keys, "%Y-%m-%d %H:%M", as_json=as_json)


def print_audit_entries(entries: Iterable["AuditEntry"], *, as_json: bool) -> None:
    _print_rows(entries, "%Y-%m-%d %H:%M:%S", as_json=as_json)


def _print_rows(rows: Iterable[Value], time_format: str, *, as_json: bool) -> None:
    def shown(cell: object) -> object:
        return cell.astimezone(UTC).strftime(time_format) if isinstance(cell, datetime) else cell

    records = [row.model_dump(mode="json") if as_json else {name: shown(cell) for name, cell in row} for row in rows]
    output.records(records, as_json=as_json)
