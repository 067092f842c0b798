"""A store's exports as they are kept: typed rows with no personal column."""

import gzip
import io
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Annotated, NamedTuple, TypeVar

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from citeproof_contracts.values import CaseInsensitiveEnum, Value

EXPORT_BYTES = 2_000_000_000
EXPORT_ROWS = 2_000_000
_ROWS_PER_LINE = 2_000

LATEST = "latest"

ExportId = Annotated[str, Field(pattern=rf"^([0-9a-f]{{32}}|{LATEST})$")]
Row = TypeVar("Row")


class ExportKind(CaseInsensitiveEnum):
    ORDERS = "orders"
    PRODUCTS = "products"
    INVENTORY = "inventory"
    REVIEWS = "reviews"
    COMPETITORS = "competitors"


class DateOrder(CaseInsensitiveEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class DecimalMark(CaseInsensitiveEnum):
    POINT = "point"
    COMMA = "comma"


class ExportLocale(Value):
    """The date order and decimal mark of an export file, for when they are ambiguous."""

    dates: DateOrder | None = None
    decimal: DecimalMark | None = None


class Export(Value):
    """A stored export. Its id is a hash of the rows, so the same data in two formats has one id."""

    export_id: str
    kind: ExportKind
    name: str = Field(default="", description="The name of the file, if its sender gave it.")
    rows: int = Field(description="Rows kept. Cancelled orders, drafts and spam are not.")
    first_day: date | None = None
    last_day: date | None = None


class Sale(NamedTuple):
    """A line of an order. The order's own amounts and customer are on one of its lines only."""

    day: date
    currency: str
    product: str
    sku: str
    quantity: int | None
    price: Decimal | None
    total: Decimal | None = None
    subtotal: Decimal | None = None
    refunded: Decimal | None = None
    discount: Decimal | None = None
    customer: str = ""


class Variant(NamedTuple):
    """A variant that is for sale. It has no `quantity` if its stock is not tracked."""

    handle: str
    title: str
    options: str
    sku: str
    quantity: int | None
    price: Decimal | None = None
    compare_at: Decimal | None = None
    cost: Decimal | None = None
    barcode: str = ""

    @staticmethod
    def options_of(values: Iterable[str]) -> str:
        """Join option values, omitting "Default Title", which Shopify gives to a product with no options."""
        return " / ".join(value for value in values if value and value.casefold() != "default title")

    @property
    def name(self) -> str:
        """The name as it appears on an order line."""
        return f"{self.title} - {self.options}" if self.options else self.title


class Review(NamedTuple):
    day: date
    rating: Decimal


def pack_rows(rows: Iterable[object]) -> bytes:
    """Encode rows as gzipped JSON lines, which `unpack_rows` reads in batches. Equal rows give equal bytes."""
    remaining, buffer = iter(rows), io.BytesIO()
    with gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=1, mtime=0) as file:
        while batch := list(islice(remaining, _ROWS_PER_LINE)):
            file.write(to_json(batch) + b"\n")
    return buffer.getvalue()


def unpack_rows(content: bytes, shape: type[Row]) -> Iterator[Row]:
    batches: TypeAdapter[list[Row]] = TypeAdapter(list[shape])  # type: ignore[valid-type]
    with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
        for line in file:
            yield from batches.validate_json(line)
