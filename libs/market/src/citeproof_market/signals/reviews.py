"""The signal for the trend in a store's review ratings."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from citeproof_contracts.exports import ExportKind, Review
from citeproof_contracts.signals import Better, Period, Signal
from citeproof_market.signals.breakdowns import breakdown, number_column
from citeproof_market.signals.measures import STARS, ComparisonPeriods, Measures, ratio, unchecked_note
from citeproof_market.thresholds import FEWEST_REVIEWS

SOURCE = "the review export"


def average(ratings: Sequence[Decimal]) -> Decimal | None:
    return ratio(sum(ratings), len(ratings)) if len(ratings) >= FEWEST_REVIEWS else None


def review_signals(reviews: Sequence[Review], today: date) -> Measures:
    windows = ComparisonPeriods.of({review.day for review in reviews}, today)
    yield from windows.caveats(SOURCE, today)
    now, before = _ratings_in_period(reviews, windows.current), _ratings_in_period(reviews, windows.previous)
    if (value := average(now)) is None:
        yield unchecked_note("rating trend", "the export has too few reviews in its last period")
        return
    if (previous := average(before)) is None:
        yield unchecked_note("rating trend", "the export has too few reviews in the period before its last")
    counts, counts_before = Counter(now), Counter(before)
    yield breakdown(
        "reviews",
        "Reviews by their stars",
        (
            number_column("stars", "Stars"),
            number_column("reviews", "Reviews, last period"),
            number_column("reviews_before", "Reviews, period before"),
        ),
        ((stars, counts[stars], counts_before[stars]) for stars in sorted(counts | counts_before, reverse=True)),
        ExportKind.REVIEWS,
    )
    yield Signal(
        key="rating",
        breakdown="reviews",
        formula=f"Stars ÷ reviews = {sum(now):,} ÷ {len(now):,}",
        metric="the average rating of new reviews",
        value=value,
        unit=STARS,
        period=windows.current,
        better=Better.HIGHER,
        previous=previous,
        sample=len(now) if previous is None else min(len(now), len(before)),
        source=SOURCE,
    )


def _ratings_in_period(reviews: Sequence[Review], period: Period) -> list[Decimal]:
    return [review.rating for review in reviews if period.start <= review.day <= period.end]
