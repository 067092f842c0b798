"""Parse Shopify's product and inventory exports, and lists of competitors' prices."""

from collections.abc import Iterator, Sequence

from citeproof_admission.exports.cells import Cells
from citeproof_admission.exports.layouts import OPTIONS
from citeproof_admission.exports.sheet import invalid_export
from citeproof_contracts.exports import Variant
from citeproof_contracts.signals import Offer

LOCATION_PREFIX = "at "
_NOT_FOR_SALE = ("draft", "archived")


def _options(cells: Cells) -> list[str]:
    return [Variant.options_of(values) for values in zip(*map(cells.texts, OPTIONS), strict=True)]


def _fill_by_product(handles: Sequence[str], values: Sequence[str]) -> list[str]:
    """Copy a product-level value, which only one of the product's rows holds, to all of its rows."""
    given = {handle: value for handle, value in zip(handles, values, strict=True) if value}
    return [given.get(handle, "") for handle in handles]


def products(cells: Cells) -> Iterator[Variant]:
    """Yield each variant, leaving out drafts, archived products and rows that only add an image.

    A variant with no price is kept, since its sales and stock still count.
    """
    handles, prices, quantities = cells.words("handle"), cells.amounts("price"), cells.counts("quantity")
    titles, statuses = _fill_by_product(handles, cells.texts("title")), _fill_by_product(handles, cells.words("status"))
    options, skus, barcodes = _options(cells), cells.texts("sku"), cells.texts("barcode")
    compare_at, costs, trackers = cells.amounts("compare_at"), cells.amounts("cost"), cells.words("tracker")
    if len(currencies := set(cells.currencies("price")) - {""}) > 1:
        raise invalid_export(f"the prices are in {' and '.join(sorted(currencies))}: a product export has one currency")
    # If the file names no tracker at all, as in one made for import, its quantities are still used.
    says_tracked = any(trackers) or ("tracker" in cells.columns and not any((count or 0) > 0 for count in quantities))
    priced = {handle for handle, price in zip(handles, prices, strict=True) if price is not None}
    first_options, described = cells.texts("option1"), set()
    for row, handle in enumerate(handles):
        has_own_cells = (
            first_options[row] or skus[row] or barcodes[row] or (prices[row], quantities[row]) != (None, None)
        )
        is_variant = has_own_cells or (handle not in described and handle not in priced)
        if handle and titles[row] and is_variant and statuses[row] not in _NOT_FOR_SALE:
            described.add(handle)
            quantity = quantities[row] if trackers[row] or not says_tracked else None
            yield Variant(
                handle,
                titles[row],
                options[row],
                skus[row],
                quantity,
                prices[row],
                compare_at[row],
                costs[row],
                barcodes[row],
            )


def inventory(cells: Cells) -> Iterator[Variant]:
    """Return each variant once, with its stock summed over its locations."""
    handles, options, skus = cells.words("handle"), _options(cells), cells.texts("sku")
    titles = _fill_by_product(handles, cells.texts("title"))
    locations = [
        cells.counts(column) for column in cells.columns if column == "quantity" or column.startswith(LOCATION_PREFIX)
    ]
    if not locations:
        raise invalid_export(
            "expected an export of inventory with `Available` or `On hand`, or one column for each location"
        )
    variants: dict[tuple[str, ...], Variant] = {}
    for row, handle in enumerate(handles):
        counts = [count for location in locations if (count := location[row]) is not None]
        if handle and counts and (titles[row] or skus[row] or options[row]):
            key = (handle, options[row], skus[row])
            earlier = variants[key].quantity if key in variants else None
            variants[key] = Variant(
                handle, titles[row] or handle, options[row], skus[row], sum(counts) + (earlier or 0)
            )
    return iter(variants.values())


def offers(cells: Cells) -> Iterator[Offer]:
    if not cells.columns & {"title", "sku", "barcode"}:
        raise invalid_export(
            "expected a `Title`, `SKU` or `Barcode` column, to match competitors' prices with the store's"
        )
    texts = {column: cells.texts(column) for column in ("seller", "title", "variant", "sku", "barcode")}
    for row, (price, currency) in enumerate(zip(cells.amounts("price"), cells.currencies("price"), strict=True)):
        named = texts["title"][row] or texts["sku"][row] or texts["barcode"][row]
        if named and price and price > 0:
            if not any(map(str.isalnum, texts["seller"][row])):
                raise cells.missing_cell_error(row, "seller")
            yield Offer(price=price, currency=currency, **{column: each[row] for column, each in texts.items()})
