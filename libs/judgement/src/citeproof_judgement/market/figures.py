"""The market sizes, growth rates and shares that a sentence or a table row gives, read by code.

A figure is taken only where nothing but linking words stand between it and what it measures. A figure that is missed
is still quoted; one that is misread would be set against another market's.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from citeproof_contracts.claims import Figure
from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement import disagreements
from citeproof_judgement.agreement.cells import cell_mentions
from citeproof_judgement.agreement.mentions import Mention, mentions_in
from citeproof_judgement.agreement.poles import FALLING, RISING
from citeproof_judgement.agreement.wording import wording_of
from citeproof_judgement.answering.language import ENGLISH
from citeproof_judgement.answering.terms import function_words, terms_of
from citeproof_judgement.market.places import WORLD, place_named, places_in, without_places
from citeproof_judgement.quantities import Bound, Quantity, periods_in, quantities_in
from citeproof_judgement.quantities.units import PERCENT
from citeproof_judgement.reasons import Reason
from citeproof_judgement.text.tables import Row, row_of

SIZE, GROWTH, YEARLY_GROWTH, SHARE = "market size", "growth", "yearly growth", "market share"
FORECAST = "forecast "

_HEAD = re.compile(
    r"\b(?:market|industry|sector|sales|spending|turnover|revenues?)\b(?: size| value)?"
    r"(?! (?:leader|share|research|report|data|player|cap|analy|group|body|association|tax|team)\w*)",
    re.IGNORECASE,
)
_LINKS = frozenset(
    [
        "a",
        "about",
        "almost",
        "also",
        "amounted",
        "an",
        "and",
        "annual",
        "annually",
        "anticipated",
        "approximately",
        "are",
        "around",
        "at",
        "average",
        "be",
        "been",
        "between",
        "by",
        "cagr",
        "came",
        "close",
        "compound",
        "could",
        "during",
        "estimated",
        "expected",
        "for",
        "forecast",
        "forecasted",
        "from",
        "generated",
        "had",
        "has",
        "have",
        "hit",
        "in",
        "is",
        "it",
        "its",
        "last",
        "nearly",
        "now",
        "of",
        "on",
        "over",
        "per",
        "period",
        "poised",
        "predicted",
        "projected",
        "rate",
        "reach",
        "reached",
        "reaching",
        "registering",
        "roughly",
        "set",
        "should",
        "size",
        "some",
        "stands",
        "stood",
        "than",
        "the",
        "through",
        "to",
        "total",
        "totaled",
        "totalled",
        "totals",
        "until",
        "value",
        "valued",
        "was",
        "were",
        "which",
        "will",
        "with",
        "worth",
        "year",
        "years",
        "exhibiting",
        "representing",
        "further",
    ]
)
_BEFORE_SUBJECT = frozenset(
    [
        "puts",
        "put",
        "values",
        "valued",
        "estimates",
        "estimated",
        "expects",
        "says",
        "said",
        "sizes",
        "found",
        "shows",
        "forecasts",
    ]
)
_IDLE = terms_of("total overall whole entire annual retail size value")
_FORECASTS = re.compile(
    r"\b(?:expect|project|forecast|anticipat|predict)\w*|\b(?:will|could|should|set to|poised)\b", re.I
)
_YEARLY = re.compile(r"\bCAGR\b|\bcompound\b|\b(?:a|per|each) year\b|\bannually\b|\bper annum\b", re.IGNORECASE)
_SHARE = re.compile(
    r"(?P<who>(?:[A-Z][\w&'’-]* ){1,4})(?:holds?|held|ha[sd]|controls?|leads the market with|follows with|takes|took)"
    r" (?:an? |about |around |an estimated |a market share of )*$"
)
_OF_THE_MARKET = re.compile(r" (?:market share|(?:share )?of the (?:\S+ ){0,4}?market)")
_PLAIN = (Bound.EXACT, Bound.ABOUT, Bound.NEARLY)
_DISOWNED = {Reason.POLARITY_DIFFERS, Reason.SPEAKER_DROPPED, Reason.RETRACTED}
_WORD = re.compile(r"[^\W\d][\w'’.&-]*\w\.?|[^\W\d]|[,;:()]")


class Phrase(NamedTuple):
    """The words that say which market is meant, and where they stand in their sentence."""

    words: str
    start: int
    end: int


@dataclass(frozen=True)
class Market:
    topic: str
    region: str | None = None

    @property
    def subject(self) -> str:
        return f"{self.topic} in {place_named(self.region)}" if self.region else self.topic

    @property
    def subjects(self) -> tuple[str, ...]:
        """With no region, the world's figures are this market's too."""
        return (self.subject,) if self.region else (self.subject, f"{self.topic} in {WORLD}")

    def is_about(self, text: str) -> bool:
        asked = terms_of(self.topic)
        return 2 * len(asked & terms_of(text)) >= len(asked)

    def is_elsewhere(self, text: str) -> bool:
        places = places_in(text)
        return bool(self.region and places) and place_named(self.region or "") not in places

    def subject_of(self, words: str, sentence: str, around: str) -> str:
        """`subject` only for this very market: a part of it, a wider one and another place each have their own."""
        thing = " ".join(without_places(words).split())
        own = terms_of(thing) - _IDLE - terms_of(self.region or "")
        same = own == terms_of(without_places(self.topic)) - _IDLE - terms_of("market industry sector")
        name = self.topic if same or (not own and self.is_about(around)) else thing.casefold() or "an unnamed market"
        places = places_in(words) or places_in(sentence) or places_in(around)
        place = " and ".join(places) or (self.region and place_named(self.region))
        return f"{name} in {place}" if place and place not in places_in(name) else name


def _is_link(word: str) -> bool:
    word = word.casefold().rstrip(".")
    return word in _LINKS or not word[:1].isalpha() or bool(RISING.fullmatch(word) or FALLING.fullmatch(word))


def _ends_phrase(word: str) -> bool:
    plain = word.casefold() in function_words(ENGLISH) or word in _BEFORE_SUBJECT or _is_link(word)
    return plain and not places_in(word) and word.casefold() not in ("total", "annual")


def _phrases(text: str) -> Iterator[Phrase]:
    for head in _HEAD.finditer(text):
        start, end = head.start(), head.end()
        for word in reversed(list(_WORD.finditer(text, 0, start))):
            if _ends_phrase(word[0]) or text[word.end() : start].strip():
                break
            start = word.start()
        after: list[str] = []
        while joint := re.compile(r" (?:for|of|on|in|across)(?: the)?(?= [^\W\d])").match(text, end):
            reached = joint.end()
            while (word := _WORD.match(text, reached + 1)) and text[reached] == " " and not _ends_phrase(word[0]):
                reached = word.end()
            if reached == joint.end():
                break
            after.append(text[joint.end() : reached])
            end = reached
        yield Phrase(text[start : head.start()] + "".join(after), start, end)


def _linked(text: str) -> bool:
    return all(map(_is_link, _WORD.findall(without_places(text))))


def _unit(quantity: Quantity) -> str:
    return "" if quantity.unit is None else "%" if quantity.unit == PERCENT else quantity.unit.name


def _is_plain(quantity: Quantity) -> bool:
    return quantity.bound in _PLAIN and not quantity.in_range


def _period(mention: Mention) -> str | None:
    """None unless it is whole years: a quarter's sales are no rival to the year's."""
    years = sorted({period.year for period in mention.periods if period.year})
    return "–".join(map(str, dict.fromkeys((*years[:1], *years[-1:])))) or None


def _within_a_year(mention: Mention) -> bool:
    return any(period.stated.keys() - {"year", "shift"} for period in mention.periods)


def figures_in(text: str, market: Market, around: str = "") -> Iterator[tuple[Figure, Phrase]]:
    """`around` is the title and heading above the sentence."""
    phrases, measured, end = list(_phrases(text)), None, 0
    for mention in mentions_in(wording_of(text)):
        quantity = mention.quantity
        # A later figure may go on about the same market: "…in 2025, and is to reach…".
        own = [each for each in phrases if end <= each.start and each.end <= quantity.start][-1:]
        measured, end = (own[0], own[0].end) if own else (measured, end)
        link, end = text[end : quantity.start], quantity.end
        measured = measured if _linked(link) else None
        if not _is_plain(quantity) or _within_a_year(mention):
            continue
        if share := _share(text, mention):
            yield share, Phrase(share.subject, text.index(share.subject), quantity.start)
        elif measured and (metric := _metric(text, link, mention, measured)):
            falling = metric.endswith(GROWTH) and FALLING.search(link) and not RISING.search(link)
            period = _period(mention)
            if YEARLY_GROWTH in metric and len(years := sorted({p.year for p in periods_in(text) if p.year})) > 1:
                period = period if period and "–" in period else f"{years[0]}–{years[-1]}"
            subject = market.subject_of(measured.words, text, around)
            value = -abs(quantity.value) if falling else quantity.value
            yield Figure(metric=metric, subject=subject, value=value, unit=_unit(quantity), period=period), measured


def _metric(text: str, link: str, mention: Mention, phrase: Phrase) -> str | None:
    unit, moved = mention.quantity.unit, RISING.search(link) or FALLING.search(link)
    forecast = FORECAST if _FORECASTS.search(text, 0, mention.quantity.start) and mention.role != "start" else ""
    if unit and unit.is_money:
        # "Grew by $2m" is a change, and "sales of $5 a cup" a price.
        is_change = moved and not re.search(r"\b(?:to|from|reach\w*|worth|at)\b", link[moved.end() :])
        return None if is_change or mention.quantity.scale == 1 > mention.quantity.value / 10**5 else forecast + SIZE
    if (
        unit == PERCENT
        and (moved or _YEARLY.search(link))
        and not re.match(r" (?:of|share)\b", text[mention.quantity.end :])
    ):
        return forecast + (YEARLY_GROWTH if _YEARLY.search(mention.text) else GROWTH)
    return None


def _share(text: str, mention: Mention) -> Figure | None:
    quantity = mention.quantity
    held = _SHARE.search(text, 0, quantity.start) if quantity.unit == PERCENT else None
    if held and (
        "market share" in held[0] or "leads the market" in held[0] or _OF_THE_MARKET.match(text, quantity.end)
    ):
        return Figure(
            metric=SHARE, subject=held["who"].strip(), value=quantity.value, unit="%", period=_period(mention)
        )
    return None


def _in_a_row(row: Row, market: Market, around: str) -> Iterator[Figure]:
    label = "" if periods_in(row.cells[0].text) else row.cells[0].text
    for mention in cell_mentions(row, ""):
        heading = f"{mention.text}; {row.caption}"
        quantity, phrase = mention.quantity, next(_phrases(heading), None)
        if phrase and quantity.unit and quantity.unit.is_money and _period(mention) and not _within_a_year(mention):
            words = phrase.words if _HEAD.search(label) else f"{label} {phrase.words}"
            yield Figure(
                metric=FORECAST * bool(_FORECASTS.search(heading)) + SIZE,
                subject=market.subject_of(words, row.caption, around),
                value=quantity.value,
                unit=_unit(quantity),
                period=_period(mention),
            )


def figures_of(quote: Quote, market: Market) -> list[Figure]:
    """Those that the quote itself asserts, and does not deny or put in another's mouth."""
    around, text = f"{quote.context.title}. {quote.context.heading}", " ".join(quote.quote.split())
    if row := row_of(quote):
        return list(dict.fromkeys(_in_a_row(row, market, around)))
    found = figures_in(text, market, around)
    return [figure for figure, phrase in found if _DISOWNED.isdisjoint(disagreements(text[phrase.start :], [quote]))]


def figure_named(statement: str, metric: str, subject: str, written: str) -> Figure | None:
    """A figure that a model points to in its statement. Its value, unit and year are read from the statement."""
    pointed = [quantity.value for quantity in quantities_in(written)]
    named = terms_of(f"{metric} {subject}")
    for mention in mentions_in(wording_of(statement)):
        if pointed == [mention.quantity.value] and _is_plain(mention.quantity) and named <= terms_of(statement):
            unit, period = _unit(mention.quantity), _period(mention)
            fell = mention.quantity.unit == PERCENT and re.search(
                rf"(?:{FALLING.pattern})(?: by)?(?: about)? $", statement[: mention.quantity.start], FALLING.flags
            )
            return Figure(
                metric=metric.casefold(),
                subject=subject,
                value=-abs(pointed[0]) if fell else pointed[0],
                unit=unit,
                period=period,
            )
    return None
