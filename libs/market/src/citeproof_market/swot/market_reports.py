"""Decides which of a tenant's earlier reports bear on a store, and sets their competitors against the store anew."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from citeproof_contracts.competitors import MarketReport
from citeproof_contracts.kinds.xray import XrayInput, shop_address
from citeproof_contracts.report import Report, Section
from citeproof_market.industry.phrases import head_terms
from citeproof_market.industry.sentences import code_sentence
from citeproof_market.signals.formatting import format_day
from citeproof_market.signals.measures import Measures
from citeproof_market.signals.prices import KEY as MATCHED_PRICE
from citeproof_market.thresholds import COMPETITOR_SIMILARITY, PRODUCTS_NAMING_A_TOPIC, TOPIC_SIMILARITY
from citeproof_market.xray.shops import Shop, store_value
from citeproof_text.terms import terms_of

_OF_PRODUCTS = ("products", "median_price", "on_sale", MATCHED_PRICE)
_SAMPLE = 60
_MOST_USED = 10


def sample_of(names: Sequence[str]) -> list[str]:
    """Return a few dozen distinct names, spread evenly over `names`."""
    distinct = list(dict.fromkeys(filter(None, names)))
    return distinct[:: len(distinct) // _SAMPLE + 1]


@dataclass(frozen=True)
class StoreProfile:
    """What is known of what a store sells: its name, and a sample of its products' names."""

    name: str
    products: Sequence[str]


def addresses_of(report: Report) -> set[str]:
    """Return the addresses of an X-Ray's shop: as it was typed, and as it was found. Empty for any other report."""
    if report.kind != XrayInput.kind:
        return set()
    return {shop_address(report.input["url"]), *([report.competitor.address] if report.competitor else [])}


def names_of(report: Report) -> set[str]:
    """Return every name of an X-Ray's shop, in lower case."""
    names = (report.input.get("name"), report.competitor and report.competitor.own_name, *addresses_of(report))
    return {name.casefold() for name in names if name}


def subject_words(report: Report) -> list[str]:
    """Return what a report is about, in words to compare with a store's: its topic, or the competitor's products."""
    if report.competitor:
        return sample_of([listing.title for listing in report.competitor.listings])
    return [topic] if (topic := report.input.get("topic")) else []


def shares_words(report: Report, store: StoreProfile) -> bool:
    """Return whether the store's name, or enough of its products' names, say what the report is about."""
    words = subject_words(report)
    every = terms_of(" ".join(words)) if report.competitor else head_terms(" ".join(words))
    terms = {term for term in every if term.isalpha() and len(term) > 1}
    naming = sum(not terms.isdisjoint(terms_of(product)) for product in store.products)
    return not terms.isdisjoint(terms_of(store.name)) or naming > PRODUCTS_NAMING_A_TOPIC * len(store.products)


def choose_reports(
    reports: Sequence[Report], store: StoreProfile, similarities: Mapping[str | None, float], *, named: bool
) -> list[MarketReport]:
    """Say of each report, given newest first, whether the SWOT uses it and why.

    `similarities` tell how near in meaning a report's subject is to the store's products, by run id. Reports that the
    user `named` are all used, except an older X-Ray of a shop.
    """
    topics = [head_terms(report.input["topic"]) for report in reports if "topic" in report.input]
    one_market = not topics or bool(frozenset.intersection(*topics))
    chosen: list[MarketReport] = []
    shops: set[str] = set()
    for report in reports:
        if addresses_of(report) & shops:
            used, reason = False, "there is a newer X-Ray of the same shop"
        elif named:
            used, reason = True, "it was chosen for this SWOT"
        elif sum(each.used for each in chosen) >= _MOST_USED:
            used, reason = False, f"only the {_MOST_USED} newest reports are used"
        else:
            used, reason = _bears_on_store(report, store, similarities.get(report.run_id, 0), one_market=one_market)
        shops |= addresses_of(report)
        made_on = report.created_at.date() if report.created_at else None
        chosen.append(MarketReport(run_id=report.run_id, title=report.title, made_on=made_on, used=used, reason=reason))
    return chosen


def _bears_on_store(report: Report, store: StoreProfile, similarity: float, *, one_market: bool) -> tuple[bool, str]:
    if report.kind == XrayInput.kind:
        if not (store.products and subject_words(report)):
            return True, "you X-Rayed it as a competitor"
        alike = shares_words(report, store) or similarity >= COMPETITOR_SIMILARITY
        return alike, f"its products are {'like' if alike else 'unlike'} the store's"
    if shares_words(report, store) or similarity >= TOPIC_SIMILARITY:
        return True, "the store sells in this market"
    if store.products:
        return False, "the store's products do not seem to be in this market"
    if one_market:
        return True, "it is the only market that you have researched"
    return False, "no export says what the store sells"


def competitor_signals(report: Report, store: Shop) -> Measures:
    """Yield an X-Ray's signals, set against the store as it is now wherever this run's exports show it.

    Any other comparison is kept as it was, and says when it was made.
    """
    day = format_day(report.created_at) if report.created_at else "an earlier day"
    for signal in (each.replace(breakdown=None) for each in report.signals if each.external):
        of_products = signal.key.partition(".")[0] in _OF_PRODUCTS
        if (value := store_value(signal, store)) is not None:
            yield signal.replace(competitor=value, detail=f"its shop was read on {day}")
        elif signal.competitor is not None and not (of_products and store.variants):
            yield signal.replace(detail=f"both were measured on {day}")


def reports_section(considered: Sequence[MarketReport]) -> Section:
    """Return the section that says which market reports were used, and which were left out."""

    def text(report: MarketReport) -> str:
        made = f" of {format_day(report.made_on)}" if report.made_on else ""
        return f"{'Used' if report.used else 'Left out'}: “{report.title}”{made}, because {report.reason}."

    ordered = sorted(considered, key=lambda report: not report.used)
    return Section(key="market_reports", sentences=tuple(code_sentence(text(report)) for report in ordered))
