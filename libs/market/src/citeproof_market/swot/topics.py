"""Titles and advice for SWOT items. Advice names an action and asserts no fact."""

from typing import NamedTuple

from citeproof_contracts.items import Quadrant
from citeproof_contracts.signals import STORE, Comparator, Signal
from citeproof_market.signals.formatting import upper_first


class Topic(NamedTuple):
    """The wording for one kind of signal.

    Items that share a `theme` are preferred when pairing strategies. `exposed` is the title when an amount is at risk.
    """

    noun: str
    theme: str
    when_good: str
    when_bad: str
    exposed: str = ""


class ItemWording(NamedTuple):
    """An item's title, advice and theme."""

    title: str
    advice: str
    theme: str = ""


_RESTOCK = "restock the sold-out variants, best sellers first"
_TOPICS = {
    "revenue": Topic(
        "revenue",
        "demand",
        "put more behind the channels that brought the growth",
        "find the products and channels that lost sales",
    ),
    "orders": Topic(
        "order volume",
        "demand",
        "check that stock and shipping can keep up",
        "review traffic and checkout for where orders are lost",
    ),
    "order_value": Topic(
        "order value", "price", "extend the bundles and add-ons that sell", "try bundles or a free-shipping threshold"
    ),
    "repeat_customers": Topic(
        "repeat buying",
        "loyalty",
        "offer regulars a subscription or a referral reward",
        "send first-time buyers a follow-up offer",
    ),
    "refund_rate": Topic(
        "refund rate",
        "loyalty",
        "keep the checks that hold refunds down",
        "go through the reasons for refunds, product by product",
        "Costly refunds",
    ),
    "discount_depth": Topic(
        "discounting",
        "price",
        "keep discounts for chosen products and dates",
        "cap discounts and end the codes that add no orders",
        "Deep discounts",
    ),
    "concentration": Topic(
        "concentration",
        "supply",
        "",
        "secure the best seller's supply and promote a second line",
        "Reliance on one product",
    ),
    "stock_out": Topic("stock-outs", "supply", "", _RESTOCK, "Sold-out sellers"),
    "sold_out": Topic("stock-outs", "supply", "", _RESTOCK, "Sold-out variants"),
    "dead_stock": Topic(
        "dead stock", "supply", "", "clear or bundle the unsold stock, and stop reordering it", "Dead stock"
    ),
    "rating": Topic(
        "ratings",
        "loyalty",
        "show the reviews on product pages and in advertising",
        "read the recent low ratings and answer them",
    ),
    "matched_price": Topic(
        "prices",
        "price",
        "advertise the price gap, or test a rise",
        "reprice the matched products, or make the case for the premium",
    ),
    "median_price": Topic("typical price", "price", "advertise the lower prices", "make the case for the premium"),
    "products": Topic(
        "product count", "supply", "advertise the wider choice", "look for gaps in the range that are worth filling"
    ),
    "on_sale": Topic(
        "share of products on sale",
        "price",
        "advertise the reductions",
        "decide which reductions to match and which to sit out",
    ),
    "share_of_voice": Topic(
        "search visibility",
        "demand",
        "keep the pages that rank up to date",
        "improve the pages for the searches that are being lost",
    ),
}
# The wording when the store's value is higher, and when it is lower.
_VERSUS = {
    "products": ("a wider range", "a narrower range"),
    "on_sale": ("more promotions", "fewer promotions"),
    "median_price": ("higher typical prices", "lower typical prices"),
}

# Keyed by the question that a market claim answered, and whether it favours the store.
_MARKET = {
    ("growth", True): ItemWording("Market growth", "plan range and marketing for the growing demand", "demand"),
    ("growth", False): ItemWording("Market decline", "order stock cautiously and hold on to regulars", "demand"),
    ("projections", True): ItemWording("Forecast growth", "plan range and marketing for the growing demand", "demand"),
    ("projections", False): ItemWording("Forecast decline", "order stock cautiously and hold on to regulars", "demand"),
    ("size", True): ItemWording("Market size", "work out what share of the market is within reach", "demand"),
    ("segments", True): ItemWording("A market segment", "test an offer for this segment", "supply"),
    ("customers", True): ItemWording("Customer demand", "test an offer that meets this demand", "loyalty"),
    ("trends", True): ItemWording("A market trend", "try a small offer that follows this trend", "demand"),
    ("regulation", False): ItemWording("Regulation", "check what the rule asks of the store, and by when", "supply"),
    ("competitors", False): ItemWording("Competition", "sharpen what sets the store apart", "price"),
    ("moves", False): ItemWording("A competitor's move", "watch its effect and prepare an answer", "loyalty"),
    ("opinion", True): ItemWording("A competitor's reputation", "address those customers in advertising", "loyalty"),
}
_OTHER = {
    True: ItemWording("A market opening", "test how the store could use this"),
    False: ItemWording("A market risk", "work out what this would cost the store"),
}


def signal_wording(signal: Signal, comparator: Comparator, quadrant: Quadrant) -> ItemWording:
    """Return the title and advice for an item based on a signal."""
    noun = signal.metric.removeprefix("the ").removeprefix("The ")
    own = Topic(noun, "", f"make the most of the {noun}", f"look into the {noun}")
    stem, _, part = signal.key.partition(".")
    # Advice about the store's own figure does not fit a competitor's trend.
    topic = _TOPICS.get(stem, own) if signal.subject == STORE or comparator is Comparator.COMPETITOR else own
    higher = signal.value > signal.comparisons[comparator]
    rival = signal.competitor_name if signal.subject == STORE else signal.subject
    at = "" if signal.subject == STORE else f" at {signal.subject}"
    store_higher = higher == (signal.subject == STORE)
    versus = _VERSUS.get(stem, (f"higher {topic.noun}", f"lower {topic.noun}"))
    titles = {
        Comparator.HISTORY: f"{'rising' if higher else 'falling'} {topic.noun}{at}",
        Comparator.COMPETITOR: f"{versus[not store_higher]} than {rival}",
        Comparator.EXPOSURE: (topic.exposed or f"exposure in {topic.noun}") + at,
    }
    currency = f" in {part.upper()}" if part and part.upper() in (signal.unit, signal.exposure_unit) else ""
    advice = (topic.when_good or own.when_good) if quadrant.favourable else topic.when_bad
    return ItemWording(upper_first(titles[comparator]) + currency, advice, topic.theme)


def market_wording(question_ref: str | None, quadrant: Quadrant) -> ItemWording:
    """Return the title and advice for an item based on a market claim."""
    return _MARKET.get((question_ref or "", quadrant.favourable), _OTHER[quadrant.favourable])
