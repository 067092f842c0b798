"""Turn an export's bytes into the rows that are stored."""

import hashlib
import hmac
import io
from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache, partial

from citeproof_admission.exports import catalogues
from citeproof_admission.exports.cells import Cells
from citeproof_admission.exports.dates import without_time
from citeproof_admission.exports.layouts import INVENTORY_DETAILS, LAYOUTS, normalize_header
from citeproof_admission.exports.orders import sales
from citeproof_admission.exports.reviews import reviews
from citeproof_admission.exports.sheet import Header, invalid_export, read_header, read_lines, read_sheet
from citeproof_contracts.exports import Export, ExportKind, ExportLocale, Review, Sale, pack_rows

_READERS: dict[ExportKind, Callable[[Cells], Iterator[object]]] = {
    ExportKind.ORDERS: sales,
    ExportKind.PRODUCTS: catalogues.products,
    ExportKind.INVENTORY: catalogues.inventory,
    ExportKind.REVIEWS: reviews,
    ExportKind.COMPETITORS: catalogues.offers,
}


def read_export(file: io.RawIOBase, kind: ExportKind, spelling: ExportLocale, key: bytes) -> tuple[Export, bytes]:
    """Return the export's summary and its packed rows.

    Customers are pseudonymised with the tenant's own `key`, so they cannot be matched across tenants.
    """
    lines = read_lines(io.BufferedReader(file))
    header = read_header(lines, kind)
    # An order's lines follow each other and repeat its customer.
    pseudonym = lru_cache(maxsize=4)(partial(_pseudonym, key))
    masks: dict[str, Callable[[str], str]] = {"day": without_time, **dict.fromkeys(LAYOUTS[kind].personal, pseudonym)}
    cells = Cells(read_sheet(lines, header, _column_indexes(header, kind), masks), spelling)
    count = 0
    days: set[date] = set()

    def counted() -> Iterator[object]:
        nonlocal count
        for row in _READERS[kind](cells):
            count += 1
            if isinstance(row, Sale | Review):
                days.add(row.day)
            yield row

    content = pack_rows(counted())
    if not count:
        raise invalid_export(f"this export of {kind} has no usable rows")
    export_id = hashlib.sha256(kind.encode() + content).hexdigest()[:32]
    first, last = min(days, default=None), max(days, default=None)
    return Export(export_id=export_id, kind=kind, rows=count, first_day=first, last_day=last), content


def _pseudonym(key: bytes, cell: str) -> str:
    contact = "".join(cell.casefold().split()).removeprefix("'")
    names_someone = "@" in contact or any(map(str.isdecimal, contact))
    return hmac.digest(key, contact.encode(), "sha256")[:10].hex() if names_someone else ""


def _column_indexes(header: Header, kind: ExportKind) -> dict[str, int]:
    indexes = LAYOUTS[kind].indexes(header.names)
    if kind is not ExportKind.INVENTORY or indexes.keys() & {"quantity", "location"}:
        return indexes
    # The older inventory export ends with one column for each location.
    details = {"", *map(normalize_header, INVENTORY_DETAILS)}
    rest = list(enumerate(header.names))[max(indexes.values()) + 1 :]
    return indexes | {
        f"{catalogues.LOCATION_PREFIX}{index}": index for index, name in rest if normalize_header(name) not in details
    }
