"""The columns that are read from each kind of export, under the names that shops and review apps give them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

from citeproof_contracts.exports import ExportKind

Names = Mapping[str, tuple[str, ...]]

_SUFFIX = re.compile(r"\((?:not editable|current)\)")


def normalize_header(name: str) -> str:
    """Return a column name without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, _SUFFIX.sub("", normalize("NFKC", name).casefold())))


@dataclass(frozen=True)
class Layout:
    """The columns to read, each with its accepted names.

    The first name that the file has is used, and unlisted columns are never read.
    """

    required: Names
    optional: Names
    personal: Names = field(default_factory=dict)

    def indexes(self, header: Sequence[str]) -> dict[str, int]:
        """Return the index in `header` of each known column."""
        found = {normalize_header(name): index for index, name in reversed(list(enumerate(header)))}
        return {
            column: found[known[0]]
            for column, names in {**self.required, **self.optional, **self.personal}.items()
            if (known := [name for name in map(normalize_header, names) if name in found])
        }

    def missing(self, header: Sequence[str]) -> list[str]:
        indexes = self.indexes(header)
        return [names[0] for column, names in self.required.items() if column not in indexes]

    @property
    def expected(self) -> str:
        return ", ".join(" or ".join(f"`{name}`" for name in names[:3]) for names in self.required.values())


_SKU = ("SKU", "Variant SKU")
_PRICE = ("Price", "Variant Price")
_BARCODE = ("Barcode", "Variant Barcode", "GTIN", "EAN", "UPC")
_HANDLE = ("URL handle", "Handle")
OPTIONS = {f"option{number}": (f"Option{number} value",) for number in (1, 2, 3)}
# In an inventory export with one column for each location, these are all the other columns.
INVENTORY_DETAILS = ("Option1 name", "Option2 name", "Option3 name", "HS Code", "COO", "Bin name", "On hand (new)")

LAYOUTS = {
    ExportKind.ORDERS: Layout(
        required={"order": ("Name",), "day": ("Created at",), "total": ("Total",)},
        optional={
            "currency": ("Currency",),
            "status": ("Financial Status",),
            "cancelled": ("Cancelled at", "Canceled at"),
            "subtotal": ("Subtotal",),
            "discount": ("Discount Amount",),
            "refunded": ("Refunded Amount",),
            "product": ("Lineitem name",),
            "sku": ("Lineitem sku",),
            "quantity": ("Lineitem quantity",),
            "price": ("Lineitem price",),
        },
        personal={"email": ("Email",), "phone": ("Phone", "Billing Phone")},
    ),
    ExportKind.PRODUCTS: Layout(
        required={"handle": _HANDLE, "title": ("Title",), "price": _PRICE},
        optional={
            **OPTIONS,
            "sku": _SKU,
            "barcode": _BARCODE,
            "status": ("Status",),
            "compare_at": ("Compare-at price", "Variant Compare At Price"),
            "cost": ("Cost per item",),
            "quantity": ("Inventory quantity", "Variant Inventory Qty"),
            "tracker": ("Inventory tracker", "Variant Inventory Tracker"),
        },
    ),
    ExportKind.INVENTORY: Layout(
        required={"handle": _HANDLE, "sku": ("SKU",)},
        optional={**OPTIONS, "title": ("Title",), "location": ("Location",), "quantity": ("Available", "On hand")},
    ),
    ExportKind.REVIEWS: Layout(
        required={
            "rating": ("rating", "Review Score", "score", "stars"),
            "day": ("review_date", "Review Creation Date", "created_at", "date created", "date"),
        },
        optional={"status": ("curated", "Review Status", "status", "state")},
    ),
    ExportKind.COMPETITORS: Layout(
        required={"seller": ("Competitor", "Seller"), "price": _PRICE},
        optional={
            "title": ("Title", "Product"),
            "variant": ("Variant",),
            "sku": _SKU,
            "barcode": _BARCODE,
            "currency": ("Currency",),
        },
    ),
}
