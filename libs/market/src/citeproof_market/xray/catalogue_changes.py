"""Compares a competitor's catalogue with the one that its last X-Ray read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from citeproof_contracts.competitors import Competitor
from citeproof_contracts.exports import Variant
from citeproof_contracts.signals import Signal
from citeproof_market.signals.breakdowns import breakdown, money, number_column, text_column
from citeproof_market.signals.formatting import describe_names, format_amount, format_day, quote_names
from citeproof_market.signals.measures import PERCENT, Measures, name_key, percent, unchecked_note
from citeproof_market.xray.shops import Shop, shop_source

KEY = "changes"
_NEW, _DROPPED, _CUT, _RAISED = "new", "dropped", "price cut", "price raised"
# For each kind of change: its signal's key, and what the signal counts.
_SIGNALS = {
    _NEW: ("new", "new products"),
    _DROPPED: ("dropped", "products dropped"),
    _CUT: ("price_cuts", "prices cut"),
    _RAISED: ("price_rises", "prices raised"),
}


class Change(NamedTuple):
    kind: str
    product: str
    before: Decimal | None
    now: Decimal | None

    @property
    def percent(self) -> Decimal | None:
        return percent(self.now - self.before, self.before) if self.now and self.before else None


def is_change_signal(signal: Signal) -> bool:
    return signal.breakdown == KEY


@dataclass(frozen=True)
class CatalogueComparison:
    """Two readings of one shop. Products are compared only if both are whole, and prices only in one currency."""

    before: Competitor
    now: Competitor

    @property
    def compares_range(self) -> bool:
        return self.before.whole and self.now.whole

    @property
    def compares_prices(self) -> bool:
        return bool(self.now.currency) and self.before.currency == self.now.currency and bool(self._priced_twice)

    @property
    def unchanged_note(self) -> str:
        """The sentence to show if no change was found. It says only what was compared."""
        parts = ["no product was added or dropped"] * self.compares_range
        parts += [f"no price {'that was read both times ' * (not self.compares_range)}has moved"] * self.compares_prices
        since = f"the X-Ray of {format_day(self.before.read_on)}"
        return (
            f"Since {since}, {', and '.join(parts)}." if parts else f"The catalogue could not be compared with {since}."
        )

    @cached_property
    def _product_pairs(self) -> list[tuple[Sequence[Variant], Sequence[Variant]]]:
        """Each product's variants before and now, either of which may be empty.

        A product stays the same if its handle does or, failing that, its title.
        """
        old, new = ({each[0].handle: each for each in Shop.of(shop).products} for shop in (self.before, self.now))
        pairs: list[tuple[Sequence[Variant], Sequence[Variant]]] = [
            (old.pop(handle), new.pop(handle)) for handle in list(new) if handle in old
        ]
        handles = {name_key(product[0].title): handle for handle, product in old.items()}
        pairs += [(old.pop(handles.get(name_key(each[0].title), ""), []), each) for each in new.values()]
        return [*pairs, *((product, []) for product in old.values())]

    @cached_property
    def _priced_twice(self) -> list[tuple[str, Decimal, Decimal]]:
        """The name and both prices of each variant that had a price in both readings."""
        priced = []
        for before, now in self._product_pairs:
            old, new = _prices_by_options(before), _prices_by_options(now)
            priced += [(name, old[options][1], price) for options, (name, price) in new.items() if options in old]
        return priced

    def changes(self) -> Iterator[Change]:
        for before, now in self._product_pairs if self.compares_range else ():
            if not (before and now):
                title = (before or now)[0].title
                yield Change(_NEW if now else _DROPPED, title, _lowest_price(before), _lowest_price(now))
        for name, old, new in self._priced_twice if self.compares_prices else ():
            if old != new:
                yield Change(_CUT if new < old else _RAISED, name, old, new)

    def measures(self) -> Measures:
        """Yield a signal for each kind of change that occurred, the table of all changes, and notes."""
        if not self.compares_range:
            yield unchecked_note("new and dropped products", "this X-Ray or the last did not read the whole catalogue")
        if not self.compares_prices:
            yield unchecked_note("price moves", "this X-Ray and the last have no product priced in the same currency")
        changes = sorted(
            self.changes(), key=lambda each: (list(_SIGNALS).index(each.kind), -abs(each.percent or Decimal(0)))
        )
        since = format_day(self.before.read_on)
        for kind, (key, counted) in _SIGNALS.items():
            if alike := [change for change in changes if change.kind == kind]:
                yield Signal(
                    key=f"{KEY}.{key}",
                    subject=self.now.name,
                    metric=f"the number of {counted} since {since}",
                    value=len(alike),
                    detail=self._detail(alike),
                    formula=f"The count of {counted}, between the last X-Ray's catalogue and this one's.",
                    breakdown=KEY,
                    source=shop_source(self.now.name),
                )
        if changes:
            columns = (
                text_column("change", "Change"),
                text_column("product", "Product"),
                number_column("price_before", "Price before", self.before.currency),
                number_column("price", "Price now", self.now.currency),
                number_column("percent", "Change", PERCENT),
            )
            rows = ((each.kind, each.product, money(each.before), money(each.now), each.percent) for each in changes)
            yield breakdown(KEY, f"Changes since {since}", columns, rows)

    def _detail(self, alike: Sequence[Change]) -> str:
        first = alike[0]
        if first.percent is None:
            return describe_names([change.product for change in alike])
        old, new = (format_amount(money(each) or Decimal(0), self.now.currency) for each in (first.before, first.now))
        return f"{'the largest' if len(alike) > 1 else 'that'} is {quote_names([first.product])}, from {old} to {new}"


def _prices_by_options(product: Sequence[Variant]) -> dict[str, tuple[str, Decimal]]:
    """Return each variant's name and price. Of several with the same options, the cheapest counts."""
    dearest_first = sorted(product, key=lambda each: -(each.price or 0))
    return {name_key(each.options): (each.name, each.price) for each in dearest_first if each.price}


def _lowest_price(product: Sequence[Variant]) -> Decimal | None:
    return min((each.price for each in product if each.price), default=None)
