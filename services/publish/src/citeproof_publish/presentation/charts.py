"""Bar charts that compare contested figures."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from citeproof_contracts.claims import Figure, Flag
from citeproof_contracts.evidence import Stance
from citeproof_judgement.flags import figure_key
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.evidence import ShownClaim

_ZERO = Decimal(0)


@dataclass(frozen=True)
class Bar:
    """`left` and `width` are percentages of an axis that always includes zero."""

    claim_ref: str
    label: str
    amount: str
    left: float
    width: float


@dataclass(frozen=True)
class Chart:
    title: str
    bars: tuple[Bar, ...]


def charts_of(claims: Sequence[ShownClaim]) -> tuple[Chart, ...]:
    by_topic: defaultdict[object, list[tuple[ShownClaim, Figure]]] = defaultdict(list)
    for shown in claims:
        if shown.claim.figure and shown.supporting:
            by_topic[figure_key(shown.claim.figure)].append((shown, shown.claim.figure))
    return tuple(
        _chart(sorted(group, key=lambda pair: pair[1].value))
        for group in by_topic.values()
        if len({figure.value for _, figure in group}) > 1 and any(Flag.CONTESTED in s.claim.flags for s, _ in group)
    )


def _chart(group: Sequence[tuple[ShownClaim, Figure]]) -> Chart:
    first, last = group[0][1], group[-1][1]
    low = min(first.value, _ZERO)
    span = max(last.value, _ZERO) - low
    bars = tuple(
        Bar(
            shown.claim.ref,
            ", ".join(_supporting_sources(shown)),
            wording.amount(figure.value, figure.unit),
            *bar_extent(figure.value, low, span),
        )
        for shown, figure in group
    )
    title = wording.one_line(", ".join(filter(None, (first.metric, first.subject, first.period))))
    return Chart(title[:1].upper() + title[1:], bars)


def bar_extent(value: Decimal, low: Decimal, span: Decimal) -> tuple[float, float]:
    """Return a bar's `left` and `width` on an axis that starts at `low`."""
    return round(float((min(value, _ZERO) - low) / span * 100), 2), round(float(abs(value) / span * 100), 2)


def _supporting_sources(shown: ShownClaim) -> dict[str, None]:
    sources = (citation.shown for citation in shown.citations if citation.side is Stance.SUPPORTS)
    return dict.fromkeys(source.publisher if source.link else source.name for source in sources)
