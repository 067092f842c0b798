"""Parse Shopify's order export, which has one row for each line item and the order's totals on one of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal

from citeproof_admission.exports.cells import Cells
from citeproof_contracts.exports import Sale

_NEVER_PAID = ("voided", "expired")


def sales(cells: Cells) -> Iterator[Sale]:
    """Yield a sale for each line item, leaving out cancelled and voided orders."""
    names, days, totals = cells.texts("order"), cells.days("day"), cells.amounts("total")
    products, skus = cells.texts("product"), cells.texts("sku")
    quantities, prices = cells.counts("quantity"), cells.amounts("price")
    currencies, statuses, cancelled = cells.currencies("total"), cells.words("status"), cells.words("cancelled")
    emails, phones = cells.texts("email"), cells.texts("phone")
    subtotals = cells.amounts("subtotal")
    refunds, discounts = _zero_if_blank(cells, "refunded"), _zero_if_blank(cells, "discount")

    # Sorting a sheet separates an order's rows, and some tools repeat its total on each.
    total_rows: dict[str, int] = {}
    for row, name in enumerate(names):
        if name and days[row] and totals[row] is not None:
            total_rows.setdefault(name, row)

    def item(row: int) -> Hashable:
        return products[row], skus[row], quantities[row], prices[row], totals[row]

    repeated = {
        name
        for row, name in enumerate(names)
        if total_rows.get(name, row) != row and item(row) == item(total_rows[name])
    }
    copies = _duplicate_rows(names, {name: total_rows[name] for name in repeated}, item)

    for row, name in enumerate(names):
        total_row = total_rows.get(name)
        if total_row is None:
            if days[row] or products[row] or (totals[row] is not None and name.startswith("#")):
                raise cells.missing_cell_error(row, "order" if not name else "total" if totals[row] is None else "day")
            continue  # A sum or a remark under the table.
        day = days[total_row]
        if day is None or row in copies or cancelled[total_row] or statuses[total_row] in _NEVER_PAID:
            continue
        line = (day, currencies[total_row], products[row], skus[row], quantities[row], prices[row])
        if row == total_row:
            yield Sale(*line, totals[row], subtotals[row], refunds[row], discounts[row], emails[row] or phones[row])
        else:
            yield Sale(*line)


def _duplicate_rows(names: Sequence[str], total_rows: dict[str, int], item: Callable[[int], Hashable]) -> set[int]:
    """Return the surplus rows of orders that appear several times, as when overlapping exports are joined."""
    orders: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(names):
        if name in total_rows:
            orders[name].append(row)
    surplus = set()
    for name, rows in orders.items():
        counts = Counter(map(item, rows))
        times = counts[item(total_rows[name])]
        if not any(count % times for count in counts.values()):
            seen: Counter[Hashable] = Counter()
            for row in rows:
                seen[item(row)] += 1
                if seen[item(row)] > counts[item(row)] // times:
                    surplus.add(row)
    return surplus


def _zero_if_blank(cells: Cells, column: str) -> list[Decimal | None]:
    """Read a blank cell as zero. If the column is missing or wholly blank, its amounts are unknown."""
    amounts, zero = cells.amounts(column), Decimal(0)
    if all(amount is None for amount in amounts):
        return amounts
    return [abs(amount) if amount else zero for amount in amounts]
