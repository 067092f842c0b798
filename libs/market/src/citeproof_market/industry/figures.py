"""Extracts market sizes, growth rates and shares from a sentence or a table row, without a model.

A figure is extracted only if nothing but linking words separate it from what it measures. The rules are strict because
a missed figure is still quoted, while a misread one would be compared with another market's.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from citeproof_contracts.claims import Figure
from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement import disagreements
from citeproof_judgement.agreement.antonyms import FALLING, RISING
from citeproof_judgement.agreement.cells import cell_mentions
from citeproof_judgement.agreement.mentions import Mention, mentions_in
from citeproof_judgement.agreement.parsed_sentence import parse_sentence
from citeproof_judgement.reasons import Reason
from citeproof_market.industry.phrases import (
    Market,
    MarketPhrase,
    covers_whole_market,
    is_complete,
    market_phrases_in,
    only_linking_words,
)
from citeproof_text.quantities import Bound, Quantity, periods_in, quantities_in
from citeproof_text.quantities.units import PERCENT
from citeproof_text.tables import Row, row_of
from citeproof_text.terms import terms_of

SIZE, GROWTH, YEARLY_GROWTH, SHARE = "market size", "growth", "yearly growth", "market share"
FORECAST = "forecast "

_FORECASTS = re.compile(
    r"\b(?:expect|project|forecast|anticipat|predict)\w*|\b(?:will|could|should|set to|poised)\b", re.I
)
_YEARLY = re.compile(r"\bCAGR\b|\bcompound\b|\b(?:a|per|each) year\b|\bannually\b|\bper annum\b", re.IGNORECASE)
_SHARE = re.compile(
    r"(?P<who>[A-Z][\w&'’-]*(?: (?:& )?[A-Z][\w&'’-]*){0,3})"
    r"(?: (?:holds|held|ha[sd]|controls|controlled|takes|took|follow(?:s|ed) with"
    r"|(?:leads|led|dominate[sd]|is|was) the (?P<market>(?:\S+ ){0,4}?)market(?: leader)?(?: in \d{4})?,? with)"
    r"|(?:['’]s|(?<=s)['’]) market share (?:is|was|stood at|reached|(?:rose|grew|fell) to))"
    r" (?:an? |about |around |an estimated |a (?:market )?share of )*$"
)
# A share that several companies hold together, or that belongs to a segment, is not one company's market share.
_ONE_OF_SEVERAL = re.compile(r"\b[A-Z][\w&'’-]*,? (?:and|plus|with) $")
_A_PART = re.compile(r"\b(?:segment|category|channel|region)\b", re.IGNORECASE)
_OF_THE_MARKET = re.compile(r" (?:market share|(?:share )?of the (?:\S+ ){0,4}?market)")
_OPENS = re.compile(r"(?:(?:Valued|Estimated) at|Worth|The) (?:about |around |an estimated )?")
_SPENT = re.compile(r"(?:\b(?:consumers|households|shoppers)|(?<=ns)) spent (?:about |around )?$", re.IGNORECASE)
_SPENT_ON = re.compile(r" on ((?:[^\W\d][\w-]* )*?[^\W\d][\w-]*)(?= in \d| last year|[,.;])")
_COMPARED = re.compile(r"\b(?:from|compared (?:with|to)|against|versus)\b")
_AGAINST_A_YEAR = re.compile(r" (?:from|on|over|compared (?:with|to)|against|versus) \d{4}\b(?! ?(?:to|[-–]))")
_BETWEEN_YEARS = re.compile(r"\bbetween (\d{4}) and (\d{4})\b")
_SEVERAL_YEARS = re.compile(r"\bsince\b|\b(?:years|decade)\b", re.IGNORECASE)
_POINT_BOUNDS = (Bound.EXACT, Bound.ABOUT, Bound.NEARLY)
_NOT_ASSERTED = {Reason.POLARITY_DIFFERS, Reason.SPEAKER_DROPPED, Reason.RETRACTED}
_LEVEL = re.compile(r"\b(?:to|from|reach\w*|worth|at)\b")
_OF_A_PART = re.compile(r" (?:share|(?:per|an?|each) (?!year|annum))")
_SMALLEST_MARKET = 100_000


def _unit(quantity: Quantity) -> str:
    return "" if quantity.unit is None else "%" if quantity.unit == PERCENT else quantity.unit.name


def _is_comparable(mention: Mention) -> bool:
    """Return whether the figure is a single value (no bound or range) and not for part of a year.

    A quarter's sales do not contradict the year's.
    """
    whole_years = all(period.stated.keys() <= {"year", "shift"} for period in mention.periods)
    return whole_years and mention.quantity.bound in _POINT_BOUNDS and not mention.quantity.in_range


def _period(mention: Mention) -> str | None:
    """Return the figure's year or span of years, such as "2024–2030"."""
    years = sorted({period.year for period in mention.periods if period.year})
    years = next(
        (list(map(int, span)) for span in _BETWEEN_YEARS.findall(mention.text) if years == [int(span[0])]), years
    )
    return "–".join(map(str, dict.fromkeys((*years[:1], *years[-1:])))) or None


def _figure(mention: Mention, metric: str, subject: str, *, fell: bool = False) -> Figure:
    value = -abs(mention.quantity.value) if fell else mention.quantity.value
    return Figure(metric=metric, subject=subject, value=value, unit=_unit(mention.quantity), period=_period(mention))


def _forecast_prefix(mention: Mention, lead: str, market: Market) -> str:
    """Return the metric prefix `FORECAST` if the figure is a forecast, otherwise an empty string."""
    ahead = any((period.year or 0) > market.this_year for period in mention.periods)
    return FORECAST if ahead or (_FORECASTS.search(lead) and mention.role != "start") else ""


def _is_decline(link: str) -> bool:
    """Return whether the linking words describe a decline. Growth that "slowed to 3%" is still growth."""
    return bool(FALLING.search(link)) and not RISING.search(link) and not re.search(r"\b(?:to|from) (?:about )?$", link)


def figures_in(text: str, market: Market, around: str = "") -> Iterator[tuple[Figure, int]]:
    """Yield each figure in a sentence, with the offset of the words that name what it measures.

    `around` is the title and heading above the sentence.
    """
    phrases, measured, end = list(market_phrases_in(text)), None, 0
    mentions = list(mentions_in(parse_sentence(text)))
    for mention, following in zip_longest(_drop_borrowed_years(mentions, text), mentions[1:]):
        quantity = mention.quantity
        # A later figure may refer to the same market: "…in 2025, and is to reach…".
        own = [each for each in phrases if end <= each.start and each.end <= quantity.start][-1:]
        measured, end = (own[0], own[0].end) if own else (measured, end)
        link, end, lead = text[end : quantity.start], quantity.end, text[: quantity.start]
        rest = text[end : following.quantity.start if following else None]
        measured = measured if only_linking_words(link) else None
        if not measured and (later := _phrase_after_figure(text, quantity, phrases)):
            measured, link, rest, end = later, "", "", later.end
        if not _is_comparable(mention):
            continue
        if holder := _match_share_holder(text, quantity, market, around):
            yield _figure(mention, SHARE, holder["who"].strip()), holder.start()
        elif (
            measured
            and covers_whole_market(rest, measured.words)
            and (metric := _metric(mention, lead, link, text[quantity.end :]))
        ):
            subject, fell = market.subject_of(measured.words, text, around), metric != SIZE and _is_decline(link)
            dated = mention if metric == SIZE else _with_growth_period(mention, metric, lead, rest)
            forecast = _forecast_prefix(dated, lead + rest * (metric == YEARLY_GROWTH), market)
            yield _figure(dated, forecast + metric, subject, fell=fell), measured.start


def _drop_borrowed_years(mentions: Sequence[Mention], text: str) -> Iterator[Mention]:
    """Remove a year that belongs to the next figure: in "now worth 5, up from 4 in 2023", 2023 dates only the 4."""
    for mention, following in zip_longest(mentions, mentions[1:]):
        compared = following and _COMPARED.search(text, mention.quantity.end, following.quantity.start)
        undated = compared and not any(periods_in(text[: following.quantity.start]))
        yield replace(mention, periods=()) if undated else mention


def _with_growth_period(mention: Mention, metric: str, lead: str, rest: str) -> Mention:
    """Correct a growth rate's period, which is neither the year it is compared with nor that of a CAGR's base size."""
    if metric == GROWTH and _AGAINST_A_YEAR.match(rest):
        return replace(mention, periods=tuple(periods_in(lead))[-1:])
    borrowed = metric == YEARLY_GROWTH and any(quantities_in(lead)) and len(mention.periods) == 1
    return replace(mention, periods=()) if borrowed and not any(periods_in(rest)) else mention


def _phrase_after_figure(text: str, quantity: Quantity, phrases: Sequence[MarketPhrase]) -> MarketPhrase | None:
    """Find a market named after its figure.

    For example "Valued at €5bn, the market…", "The €5bn market…" and "Consumers spent €5bn on…".
    """
    if not (quantity.unit and quantity.unit.is_money):
        return None
    if (spent := _SPENT.search(text, 0, quantity.start)) and (bought := _SPENT_ON.match(text, quantity.end)):
        # Words before the buyers, other than a place or a year, mean that only some buyers are counted.
        return MarketPhrase(bought[1], 0, bought.end()) if only_linking_words(text[: spent.start()]) else None
    later = next((each for each in phrases if each.end > quantity.end), None)
    opens = _OPENS.fullmatch(text, 0, quantity.start)
    if later and opens and only_linking_words(text[quantity.end : later.start]) and is_complete(text, later):
        return later._replace(words=later.words.removeprefix(text[later.start : quantity.end]), start=0)
    return None


def _spans_one_year(mention: Mention) -> bool:
    """Return whether a growth rate covers one year. Growth over several years is not comparable with it."""
    years = [int(year) for year in re.findall(r"\d{4}", _period(mention) or "")]
    return not _SEVERAL_YEARS.search(mention.text) and max(years, default=0) - min(years, default=0) <= 1


def _metric(mention: Mention, lead: str, link: str, rest: str) -> str | None:
    """Return the metric that the figure measures, or None if it is not a market size or a growth rate."""
    unit, moved = mention.quantity.unit, RISING.search(link) or FALLING.search(link)
    if unit is None or _OF_A_PART.match(rest):
        return None
    if unit.is_money:
        # "Grew by $2m" is a change, and "sales of $5" a price.
        is_change = moved and not _LEVEL.search(link, moved.end())
        return SIZE if not is_change and mention.quantity.value >= _SMALLEST_MARKET else None
    if unit != PERCENT or rest.startswith(" of "):
        return None
    # "The market fell by 3%" and "growth fell to 3%" give growth rates.
    # "The market fell to 3%" and "growth fell by 3%" do not.
    to_a_rate = bool(re.search(r"\b(?:to|from) (?:about )?$", link))
    if to_a_rate != ("growth" in lead.casefold()) and (to_a_rate or FALLING.search(link)):
        return None
    return (
        YEARLY_GROWTH
        if _YEARLY.search(f"{link} {mention.text}")
        else GROWTH
        if moved and _spans_one_year(mention)
        else None
    )


def _match_share_holder(text: str, quantity: Quantity, market: Market, around: str) -> re.Match[str] | None:
    """Match the company that holds this share, provided that it is a share of the requested market."""
    held = _SHARE.search(text, 0, quantity.start) if quantity.unit == PERCENT else None
    if held is None or not ("market" in held[0] or _OF_THE_MARKET.match(text, quantity.end)):
        return None
    if _ONE_OF_SEVERAL.search(text, 0, held.start()) or _A_PART.search(held["who"]):
        return None
    named = held["market"] or next((each.words for each in market_phrases_in(text) if each.start >= quantity.end), "")
    return held if market.subject_of(named, text, around) == market.subject else None


def _figures_in_row(row: Row, market: Market, around: str) -> Iterator[Figure]:
    label = "" if periods_in(row.cells[0].text) else row.cells[0].text
    for mention in filter(_is_comparable, cell_mentions(row, "")):
        # The nearest heading says what a cell is: its row's, its column's, or the caption's last line.
        headings = (mention.text, *reversed(row.caption.split("\n")))
        heading, phrase = next(((each, phrase) for each in headings for phrase in market_phrases_in(each)), ("", None))
        if phrase and mention.quantity.unit and mention.quantity.unit.is_money and _period(mention):
            words = phrase.words if any(market_phrases_in(label)) else f"{label} {phrase.words}"
            metric = _forecast_prefix(mention, f"{heading} {mention.text}", market) + SIZE
            yield _figure(mention, metric, market.subject_of(words, heading, around))


def asserted_figures(quote: Quote, market: Market) -> list[Figure]:
    """Return the figures that the quote asserts, leaving out those that it denies or attributes to someone else."""
    around, text = f"{quote.context.title}. {quote.context.heading}", " ".join(quote.quote.split())
    if row := row_of(quote):
        return list(dict.fromkeys(_figures_in_row(row, market, around)))
    found = figures_in(text, market, around)
    return [figure for figure, start in found if _NOT_ASSERTED.isdisjoint(disagreements(text[start:], [quote]))]


def locate_figure(statement: str, metric: str, subject: str, written: str) -> Figure | None:
    """Find the figure that a model points to in its statement. The value, unit and year are read from the statement."""
    pointed = [abs(quantity.value) for quantity in quantities_in(written)]
    if not terms_of(f"{metric} {subject}") <= terms_of(statement):
        return None
    for mention in filter(_is_comparable, mentions_in(parse_sentence(statement))):
        if pointed == [abs(mention.quantity.value)]:
            link = " ".join(statement[: mention.quantity.start].split()[-3:]) + " "
            return _figure(
                mention, metric.casefold(), subject, fell=mention.quantity.unit == PERCENT and _is_decline(link)
            )
    return None
