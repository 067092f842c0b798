"""Computes search visibility from ranks. Only rows with `measured` provenance are used."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal

from citeproof_contracts.claims import Provenance
from citeproof_contracts.ranks import Device, Rank, Visibility
from citeproof_market.signals.measures import percent, rounded

# How often each of the first ten results is clicked, relative to the others. An assumption, not a measurement.
_CLICKS = dict(enumerate((28, 15, 11, 8, 7, 5, 4, 3, 3, 2), 1))
_BRAND = "brand"
_WEIGHTS = {Device.DESKTOP.value: 2, Device.MOBILE.value: 2, _BRAND: 1}
# These sites rank for almost any keyword, so they are never reported as competitors.
_PLATFORMS_TEXT = """
amazon ebay etsy facebook google instagram linkedin medium pinterest quora reddit tiktok trustpilot wikipedia x yelp
youtube
"""
_PLATFORMS = frozenset(_PLATFORMS_TEXT.split())
_MAX_DISCOVERED = 5

Search = tuple[str, Device]


def measured_ranks(ranks: Iterable[Rank]) -> list[Rank]:
    """Return the measured top-ten ranks. Every calculation uses this filter.

    A row with no stated provenance counts as an estimate.
    """
    return [rank for rank in ranks if rank.provenance is Provenance.MEASURED and rank.rank in _CLICKS]


def visibility_score(components: Mapping[str, Decimal]) -> Decimal | None:
    """Return the weighted mean of the components that are present, or None if there are none."""
    weights = sum(_WEIGHTS[name] for name in components)
    return (
        rounded(sum(_WEIGHTS[name] * value for name, value in components.items()) / Decimal(weights), 1)
        if weights
        else None
    )


def brand_name(domain: str) -> str:
    """Return a domain's name without its suffix. An IP address is returned whole."""
    return domain if domain[-1:].isdecimal() else domain.partition(".")[0]


def _score_components(domain: str, searches: Collection[Search], best: Mapping[Search, int]) -> dict[str, Decimal]:
    """Return a score from 0 to 100 for each device, and a separate one for searches of the domain's own name."""
    name = brand_name(domain).replace("-", "")
    clicks: defaultdict[str, list[int]] = defaultdict(list)
    for keyword, device in searches:
        branded = len(name) > 3 and name in "".join(filter(str.isalnum, keyword))
        clicks[_BRAND if branded else device].append(_CLICKS.get(best.get((keyword, device), 0), 0))
    return {component: percent(sum(each), len(each) * _CLICKS[1]) for component, each in clicks.items()}


def visibility_by_domain(ranks: Iterable[Rank], always: Iterable[str] = ()) -> list[Visibility]:
    """Return the visibility of each ranked domain and each of `always`, the most visible first.

    The list is empty if no rank was measured.
    """
    rows = measured_ranks(ranks)
    searches = {(row.keyword, row.device) for row in rows}
    by_domain: defaultdict[str, list[Rank]] = defaultdict(list, {domain: [] for domain in always if rows})
    for row in sorted(rows, key=lambda row: -row.rank):
        by_domain[row.domain].append(row)
    clicks, found = sum(_CLICKS[row.rank] for row in rows), []
    for domain, own in by_domain.items():
        best = {(row.keyword, row.device): row.rank for row in own}
        found.append(
            Visibility(
                domain=domain,
                searches=len(best),
                best_rank=min(best.values(), default=None),
                average_rank=rounded(Decimal(sum(best.values())) / len(best), 1) if best else None,
                share_of_voice=percent(sum(_CLICKS[row.rank] for row in own), clicks),
                score=visibility_score(_score_components(domain, searches, best)),
            )
        )
    return sorted(found, key=lambda each: (-each.share_of_voice, each.domain))


def discover_competitors(ranks: Sequence[Rank], known: Collection[str]) -> list[Visibility]:
    """Return other sites that rank for the same keywords: for at least two of them, unless there is only one."""
    keywords: defaultdict[str, set[str]] = defaultdict(set)
    for row in measured_ranks(ranks):
        keywords[row.domain].add(row.keyword)
    fewest = min(2, len(set().union(*keywords.values())))
    others = (
        each
        for each in visibility_by_domain(ranks)
        if each.domain not in known and brand_name(each.domain) not in _PLATFORMS
    )
    return [each for each in others if len(keywords[each.domain]) >= fewest][:_MAX_DISCOVERED]
