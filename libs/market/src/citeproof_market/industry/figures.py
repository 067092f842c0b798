"""Tells which of a quote's facts are a market's size, growth or shares, without a model.

A fact counts only if nothing but linking words separate it from the market that it measures. The rules are strict
because a missed figure is still quoted, while a misread one would be compared with another market's.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from citeproof_contracts.claims import Figure
from citeproof_contracts.evidence import Profile, Quote
from citeproof_judgement.agreement import disagreements
from citeproof_judgement.agreement.antonyms import FALLING, RISING
from citeproof_judgement.agreement.polarity import is_negated
from citeproof_judgement.facts.directions import CHANGE_NOUN
from citeproof_judgement.facts.figures import Figure as Stated
from citeproof_judgement.facts.figures import Role, read_sentence
from citeproof_judgement.facts.quotes import facts_in
from citeproof_judgement.facts.setting import FORECAST as FORECAST_WORDS
from citeproof_judgement.reasons import Reason
from citeproof_market.industry.phrases import (
    Market,
    MarketPhrase,
    covers_whole_market,
    is_complete,
    is_narrowed,
    market_phrases_in,
    only_linking_words,
)
from citeproof_text.quantities import Bound, Quantity, periods_in, quantities_in
from citeproof_text.quantities.units import PERCENT
from citeproof_text.tables import Row, row_of
from citeproof_text.terms import terms_of

SIZE, GROWTH, YEARLY_GROWTH, SHARE = "market size", "growth", "yearly growth", "market share"
FORECAST = "forecast "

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
_SPAN_OF_YEARS = re.compile(r"\b((?:19|20)\d\d) ?(?:to|and|through|until|[-–—]) ?((?:19|20)\d\d)\b")
_POISED = re.compile(
    r"\b(?:predict\w*|should|set to|poised|likely|estimated to (?:reach|grow|hit|rise))\b", re.IGNORECASE
)
_STARTING_POINT = re.compile(r"\bfrom (?:\w+ly |about |around |an estimated )?$")
_IS_A = re.compile(
    r"(?:The )?(?P<words>[^\W\d][^,;:]{0,60}?)(?: market| industry| sector)?"
    r" (?:is|are|was|were|is \w+ to (?:be|become)) (?:now |already )?an? (?:estimated |roughly )?$"
)
_A_MARKET = re.compile(r" (?:global )?(?:market|industry)\b")
_CHANGE_AFTER = re.compile(rf" (?:{CHANGE_NOUN.pattern}|growth)", re.IGNORECASE)
_SEVERAL_YEARS = re.compile(r"\bsince\b|\b(?:years|decade)\b", re.IGNORECASE)
_POINT_BOUNDS = (Bound.EXACT, Bound.ABOUT, Bound.NEARLY)
_NOT_ASSERTED = {Reason.SPEAKER_DROPPED, Reason.RETRACTED}
_LEVEL = re.compile(r"\b(?:to|from|reach\w*|worth|at)\b")
_OF_A_PART = re.compile(r" (?:share|(?:per|an?|each) (?!year|annum))")
_NAMES_A_MARKET = re.compile(r"\b(?:market|industry)\b", re.IGNORECASE)
_COMPANY_COLUMN = re.compile(
    r"\b(?:compan|brand|vendor|player|manufacturer|maker|supplier|firm|competitor|retailer)", re.I
)
_NO_COMPANY = re.compile(r"(?:all )?(?:others?|total|rest|top \d|private labels?)\b", re.IGNORECASE)
_SMALLEST_MARKET = 100_000


def unit_name(quantity: Quantity) -> str:
    return "" if quantity.unit is None else "%" if quantity.unit == PERCENT else quantity.unit.name


def is_money(quantity: Quantity) -> bool:
    return quantity.unit is not None and quantity.unit.is_money


def _is_comparable(stated: Stated) -> bool:
    """Return whether the figure is a single value (no bound or range) and not for part of a year.

    A quarter's sales do not contradict the year's.
    """
    period = stated.period
    whole_year = period is None or period.months == 12 or not (period.months or period.month or period.quarter)
    return whole_year and stated.quantity.bound in _POINT_BOUNDS and not stated.quantity.in_range


def _year(stated: Stated) -> str | None:
    return str(stated.period.year) if stated.period and stated.period.year else None


def _figure(stated: Stated, metric: str, subject: str, period: str | None, *, fell: bool = False) -> Figure:
    value = abs(stated.quantity.value) if stated.direction else stated.quantity.value
    unit = unit_name(stated.quantity)
    return Figure(metric=metric, subject=subject, value=-abs(value) if fell else value, unit=unit, period=period)


def _forecast_prefix(stated: Stated, period: str | None, words: str, market: Market) -> str:
    """Return the metric prefix `FORECAST` if the figure is a forecast, otherwise an empty string."""
    ahead = period is not None and int(period[-4:]) > market.this_year
    said = FORECAST_WORDS.search(words) or _POISED.search(words)
    return FORECAST if ahead or (said and stated.role is not Role.EARLIER) else ""


def _change_after(rest: str) -> str:
    """Return the noun of "a 5% increase" or "5% growth", given the words after the figure."""
    return noun[0] if (noun := _CHANGE_AFTER.match(rest)) else ""


def _is_decline(link: str) -> bool:
    """Return whether the linking words describe a decline. Growth that "slowed to 3%" is still growth."""
    return bool(FALLING.search(link)) and not RISING.search(link) and not re.search(r"\b(?:to|from) (?:about )?$", link)


def figures_in(text: str, market: Market, around: str = "") -> Iterator[tuple[Figure, int]]:
    """Yield each market figure in a sentence, with the offset of the words that name what it measures.

    `around` is the title and heading above the sentence, one a line.
    """
    phrases, measured, end = list(market_phrases_in(text)), None, 0
    figures = read_sentence(text).figures
    for stated, following in zip_longest(figures, figures[1:]):
        quantity = stated.quantity
        # A later figure may refer to the same market: "…in 2025, and is to reach…".
        own = [each for each in phrases if end <= each.start and each.end <= quantity.start][-1:]
        measured, end = (own[0], own[0].end) if own else (measured, end)
        link, end, lead = text[end : quantity.start], quantity.end, text[: quantity.start]
        rest = text[end : following.quantity.start if following else None]
        measured = measured if measured and only_linking_words(link) and not is_narrowed(text, measured) else None
        if not measured and (later := _phrase_after_figure(text, quantity, phrases)):
            measured, link, rest, end = later, "", "", later.end
        if not _is_comparable(stated):
            continue
        if holder := _match_share_holder(text, quantity, market, around):
            yield _figure(stated, SHARE, holder["who"].strip(), _year(stated)), holder.start()
        elif measured and covers_whole_market(rest, measured.words) and (metric := _metric(quantity, lead, link, rest)):
            subject, fell = (
                market.subject_of(measured.words, text, around),
                metric != SIZE and _is_decline(link + _change_after(rest)),
            )
            period = _period(stated, metric, text, link + rest)
            # "Is to reach €9bn by 2030 from €5bn in 2025" does not forecast the figure that it starts from.
            said = "" if _STARTING_POINT.search(link) else lead + rest * (metric == YEARLY_GROWTH)
            forecast = _forecast_prefix(stated, period, said, market)
            yield _figure(stated, forecast + metric, subject, period, fell=fell), measured.start


def _period(stated: Stated, metric: str, text: str, beside: str) -> str | None:
    """Return the figure's year or, for a yearly rate, its span of years, such as "2024–2030".

    `beside` are the words between the figure and its neighbours. A rate does not take the year of a market size.
    """
    if metric != YEARLY_GROWTH:
        return _year(stated)
    if span := _SPAN_OF_YEARS.search(beside) or _SPAN_OF_YEARS.search(text):
        return "–".join(span.groups())
    sizes = [each for each in read_sentence(text).figures if is_money(each.quantity) and _year(each)]
    if len(years := sorted({_year(each) or "" for each in sizes})) == 2 and "during" not in beside:
        return "–".join(years)
    return None if sizes else _year(stated)


def _phrase_after_figure(text: str, quantity: Quantity, phrases: Sequence[MarketPhrase]) -> MarketPhrase | None:
    """Find a market named after its figure.

    For example "Valued at €5bn, the market…", "The €5bn market…", "Tea is a €5bn market" and
    "Consumers spent €5bn on…".
    """
    if not is_money(quantity):
        return None
    if (spent := _SPENT.search(text, 0, quantity.start)) and (bought := _SPENT_ON.match(text, quantity.end)):
        # Words before the buyers, other than a place or a year, mean that only some buyers are counted.
        return MarketPhrase(bought[1], 0, bought.end()) if only_linking_words(text[: spent.start()]) else None
    if (named := _IS_A.match(text, 0, quantity.start)) and (noun := _A_MARKET.match(text, quantity.end)):
        phrase = MarketPhrase(named["words"], 0, noun.end())
        return phrase if covers_whole_market(text[phrase.end :], phrase.words) else None
    later = next((each for each in phrases if each.end > quantity.end), None)
    opens = _OPENS.fullmatch(text, 0, quantity.start)
    if later and opens and only_linking_words(text[quantity.end : later.start]) and is_complete(text, later):
        return later._replace(words=later.words.removeprefix(text[later.start : quantity.end]), start=0)
    return None


def _spans_one_year(words: str) -> bool:
    """Return whether the words beside a growth rate give it one year. Growth over several is not comparable with it."""
    years = [period.year for period in periods_in(words) if period.year]
    return not _SEVERAL_YEARS.search(words) and max(years, default=0) - min(years, default=0) <= 1


def _metric(quantity: Quantity, lead: str, link: str, rest: str) -> str | None:
    """Return the metric that the figure measures, or None if it is not a market size or a growth rate."""
    unit, moved = quantity.unit, RISING.search(link) or FALLING.search(link)
    if unit is None or _OF_A_PART.match(rest):
        return None
    if unit.is_money:
        # "Grew by $2m" is a change, and "sales of $5" a price.
        is_change = moved and not _LEVEL.search(link, moved.end())
        return SIZE if not is_change and quantity.value >= _SMALLEST_MARKET else None
    if unit != PERCENT or rest.startswith(" of "):
        return None
    # "The market fell by 3%" and "growth fell to 3%" give growth rates.
    # "The market fell to 3%" and "growth fell by 3%" do not.
    to_a_rate = bool(re.search(r"\b(?:to|from) (?:about )?$", link))
    if to_a_rate != ("growth" in lead.casefold()) and (to_a_rate or FALLING.search(link)):
        return None
    return (
        YEARLY_GROWTH
        if _YEARLY.search(f"{link} {rest}")
        else GROWTH
        if (moved or _change_after(rest)) and _spans_one_year(f"{link} {rest}")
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


def _figures_in_row(quote: Quote, row: Row, market: Market, around: str) -> Iterator[Figure]:
    label = "" if periods_in(row.cells[0].text) else row.cells[0].text
    for fact in facts_in(quote):
        stated = fact.figure
        column = next((cell.column for cell in row.cells if quote.start + cell.start == fact.start), "")
        # The nearest heading says what a cell is: its row's, its column's, or the caption's last line.
        headings = (label, column, *reversed(row.caption.split("\n")))
        heading, phrase = next(((each, phrase) for each in headings for phrase in market_phrases_in(each)), ("", None))
        dated = _is_comparable(stated) and _year(stated) and not fact.assumed_period
        if phrase and dated and is_money(stated.quantity) and stated.role is not Role.CHANGE:
            words = phrase.words if heading == label else f"{label} {phrase.words}"
            metric = _forecast_prefix(stated, _year(stated), f"{heading} {column}", market) + SIZE
            yield _figure(stated, metric, market.subject_of(words, heading, around), _year(stated))
        elif _is_comparable(stated) and stated.quantity.unit == PERCENT and _is_share_cell(row, column, market, around):
            yield _figure(stated, SHARE, label, None if fact.assumed_period else _year(stated))


def _is_share_cell(row: Row, column: str, market: Market, around: str) -> bool:
    """Return whether the column gives one company's share of the requested market."""
    company, title = row.cells[0], f"{row.caption}\n{column}"
    if not _COMPANY_COLUMN.search(company.column) or _NO_COMPANY.match(company.text):
        return False
    only_a_year = not terms_of(re.sub(r"\d", "", column))
    is_share = "share" in (title if only_a_year else column).casefold() and not CHANGE_NOUN.search(column)
    named = next((each.words for each in market_phrases_in(re.sub(r"(?i) shares?", "", title))), "")
    return is_share and market.subject_of(named, title, around) == market.subject


def asserted_figures(quote: Quote, market: Market) -> list[Figure]:
    """Return the market figures that the quote asserts, not those that it denies or attributes to someone else.

    In a company's own report, "pharmaceutical sales" are the company's, so only a "market" or "industry" counts.
    """
    around, text = f"{quote.context.title}\n{quote.context.heading}", " ".join(quote.quote.split())
    if is_company_report(quote.context.profile) and not _NAMES_A_MARKET.search(f"{quote.context.table} {text}"):
        return []
    if row := row_of(quote):
        return list(dict.fromkeys(_figures_in_row(quote, row, market, around)))
    found = figures_in(text, market, around)
    return [
        figure
        for figure, start in found
        if not is_negated(text, start) and _NOT_ASSERTED.isdisjoint(disagreements(text[start:], [quote]))
    ]


def is_company_report(profile: Profile) -> bool:
    """Return whether the document is a company's report on its own quarter or year."""
    return bool(profile.entity and profile.fiscal_year)


def locate_figure(statement: str, metric: str, subject: str, written: str) -> Figure | None:
    """Find the figure that a model points to in its statement. The value, unit and year are read from the statement."""
    pointed = [abs(quantity.value) for quantity in quantities_in(written)]
    if not terms_of(f"{metric} {subject}") <= terms_of(statement):
        return None
    for stated in filter(_is_comparable, read_sentence(statement).figures):
        if pointed == [abs(stated.quantity.value)]:
            link = " ".join(statement[: stated.quantity.start].split()[-3:]) + " "
            fell = stated.quantity.unit == PERCENT and _is_decline(link)
            return _figure(stated, metric.casefold(), subject, _year(stated), fell=fell)
    return None
