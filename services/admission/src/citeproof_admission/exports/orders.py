"""Shopify's order export: one row for each line item, and the order's own amounts on one of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal

from citeproof_admission.exports.cells import Cells
from citeproof_contracts.exports import Sale

_NEVER_PAID = ("voided", "expired")


def sales(cells: Cells) -> Iterator[Sale]:
    """Cancelled and voided orders are left out."""
    names, days, totals = cells.texts("order"), cells.days("day"), cells.amounts("total")
    products, skus = cells.texts("product"), cells.texts("sku")
    quantities, prices = cells.counts("quantity"), cells.amounts("price")
    currencies, statuses, cancelled = cells.currencies("total"), cells.words("status"), cells.words("cancelled")
    emails, phones = cells.texts("email"), cells.texts("phone")
    subtotals = cells.amounts("subtotal")
    refunds, discounts = _zero_if_blank(cells, "refunded"), _zero_if_blank(cells, "discount")

    # Sorting a sheet parts an order's rows, and some tools repeat its total on each.
    heads: dict[str, int] = {}
    for row, name in enumerate(names):
        if name and days[row] and totals[row] is not None:
            heads.setdefault(name, row)

    def item(row: int) -> Hashable:
        return products[row], skus[row], quantities[row], prices[row], totals[row]

    twice = {name for row, name in enumerate(names) if heads.get(name, row) != row and item(row) == item(heads[name])}
    copies = _copies(names, {name: heads[name] for name in twice}, item)

    for row, name in enumerate(names):
        head = heads.get(name)
        if head is None:
            if days[row] or products[row] or (totals[row] is not None and name.startswith("#")):
                raise cells.lacking(row, "order" if not name else "total" if totals[row] is None else "day")
            continue  # A sum or a remark under the table.
        day = days[head]
        if day is None or row in copies or cancelled[head] or statuses[head] in _NEVER_PAID:
            continue
        line = (day, currencies[head], products[row], skus[row], quantities[row], prices[row])
        if row == head:
            yield Sale(*line, totals[row], subtotals[row], refunds[row], discounts[row], emails[row] or phones[row])
        else:
            yield Sale(*line)


def _copies(names: Sequence[str], heads: dict[str, int], item: Callable[[int], Hashable]) -> set[int]:
    """The spare rows of orders that stand several times, as when overlapping exports are pasted together."""
    orders: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(names):
        if name in heads:
            orders[name].append(row)
    spare = set()
    for name, rows in orders.items():
        counts = Counter(map(item, rows))
        times = counts[item(heads[name])]
        if not any(count % times for count in counts.values()):
            seen: Counter[Hashable] = Counter()
            for row in rows:
                seen[item(row)] += 1
                if seen[item(row)] > counts[item(row)] // times:
                    spare.add(row)
    return spare


def _zero_if_blank(cells: Cells, column: str) -> list[Decimal | None]:
    """A blank cell says that there was none; a column that is missing or wholly blank says nothing."""
    amounts, zero = cells.amounts(column), Decimal(0)
    if all(amount is None for amount in amounts):
        return amounts
    return [abs(amount) if amount else zero for amount in amounts]
