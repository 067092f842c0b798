"""Read what a question asks about figures: which things, for which periods, and what is to be done with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from citeproof_judgement.answers.names import names_in
from citeproof_judgement.answers.questions import (
    WH_WORDS,
    period_phrases,
    wants_comparison,
    wants_explanation,
    wants_forecast,
)
from citeproof_judgement.facts.derivations import item_target
from citeproof_judgement.facts.directions import DIRECTION, direction_of
from citeproof_judgement.facts.glossary import QUALIFIERS, WHOLE
from citeproof_judgement.facts.setting import label_terms
from citeproof_judgement.facts.statements import Statement, Target, read_statement
from citeproof_judgement.facts.terms import Terms, names_among
from citeproof_text.layout import Span
from citeproof_text.quantities.number_words import CARDINALS
from citeproof_text.quantities.reporting_periods import ReportingPeriod


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_MORE = r"more|higher|larger|greater|bigger|faster|better|highest|largest|greatest|biggest|fastest|best|most"
_LESS = r"less|fewer|lower|smaller|slower|worse|lowest|smallest|slowest|worst|least|fewest"
_COMPARATIVE = _pattern(rf"\b(?<!at )(?<!in )(?:(?P<up>{_MORE})|(?P<down>{_LESS}))\b")
_ASKS_FOR_FIGURE = _pattern(
    r"\bhow (?:much|many|large|big|high|fast|often)\b|\bwhat (?:percent|share|proportion|portion|fraction|amount)"
    r"|\bwhat(?:['’]s| (?:is|was|are|were|will))\b|^what (?:[\w-]+ ){1,4}(?:does|did|do) "
    r"|^(?:calculate|compute|find|show|give)\b"
)
_ASKS_FOR_WORDS = _pattern(
    r"^(?:who|when|where)\b|\b(?:called|named|known as|stand for|mean|consist of|comprise|made up of|include|relate to"
    r"|refer to|represent|used for|due to|based on|definition of \w+)\W*$|\b(?:name|purpose|components|nature"
    r"|types?) of\b"
)
_WHICH = _pattern(r"^(?:in |for |during )?(?:which|what|whose)(?: of the)?(?: fiscal| financial)? (?P<noun>[\w-]+)")
_PERIOD_NOUN = _pattern(r"years?|quarters?|months?|periods?")
_OPTIONS = _pattern(r"(?:[,:;?]|\bfrom)\s(?P<options>(?:[^,:;]{1,40}, )*?[^,:;]{1,60},? or [^,:;]{1,60}?)\W*$")
_COUNTING = _pattern(
    r"\bhow many (?:\w+ ){1,3}.*\b(?:exceed\w*|above|below|(?:more|less|greater|higher|lower) than)\b \W?\d"
)
_BREAKDOWN = _pattern(
    r"\b(?:(?:broken down |split )?by|(?:for|in|of|from) each(?: of its| of the)?|per|across(?: its| the)?) (?:\w+ )?"
    r"(?P<noun>segment|division|region|geograph|countr|product|categor|brand|business|market|channel)\w*"
    r"|\bbreakdown of\b"
)
_RECENT = _pattern(
    r"\b(?:(?:over|in|for|during|across) )?(?:each of )?(?:the )?(?:last|past|previous|latest) (?P<count>\w+) "
    r"(?:fiscal )?"
    r"(?:years|quarters)\b|\b(?:by|each|every) (?:fiscal )?(?:year|quarter|month)\b|\bover (?:time|the years)\b"
    r"|\btrend\b"
)
_AGAINST = _pattern(r"\b(?:against|versus|vs\b\.?|(?:compared?|relative) (?:to|with))")
_GAP = _pattern(r"\b(?:than|beats?|exceed(?:s|ed)?|outperform(?:s|ed)?|trail(?:s|ed)?|lags?)\b")
_DIFFERENCE = _pattern(r"\b(?:difference|gap|differ)\b")
_IN_PERCENT = _pattern(
    r"%|\bpercent(?:age)?\b(?! points?)|\bper cent\b|\bgrowth\b|\bhow fast\b|\brate of (?:in|de)crease"
)
_OF_A_PERCENTAGE = _pattern(
    r"(?:change|increase|decrease\)?|difference) (?:in|of|between) (?:the )?(?:percent\w*|%) of|margin %"
)
_COMPOUND = _pattern(r"\bCAGR\b|\bcompound(?:ed)?\b|\bannuali[sz]ed\b")
_SHARE = r"(?:percent(?:age)?|%|share|proportion|portion|fraction)(?: constitution| contribution)?"
_SHARE_FORMS = tuple(
    map(
        _pattern,
        (
            rf"(?P<part>.+?)\b(?:as an? |in )(?:{_SHARE}|ratio) of (?P<whole>.+)",
            r"\bratio (?:of|between) (?P<part>.+?) (?:to|over|and|against) (?P<whole>.+)",
            r"(?P<part>.+?)[ -]to[ -](?P<whole>.+?) ratio\b",
            rf"\bwhat {_SHARE} of (?P<whole>.+?) (?:c[ao]mes?|is|was|are|were|does|did|do|went|consists?)\b"
            r"(?P<part>.+)",
            rf"{_SHARE}(?:, in percentage,)? of (?P<part>.+) (?:to|over|out of|against|among|within) (?P<whole>.+)",
            rf"{_SHARE} of (?P<part>.+) (?:in|of) (?P<whole>(?:the )?total.+)",
            rf"(?P<part>.+?)['’]s? {_SHARE} of (?P<whole>.+)",
            rf"{_SHARE} of (?P<whole>.+?) (?:from|represented by|attributable to|in|that) (?P<part>.+)",
        ),
    )
)
_MEAN = _pattern(r"(?<!weighted )(?<!weighted-)\b(?:average|mean)\b")
_SUM = _pattern(r"\b(?:combined|together|sum|cumulative|total|aggregate|altogether)\b")
_EACH = _pattern(r"\brespective(?:ly)?\b|\beach\b")
_LIST_BREAK = _pattern(r",? \b(?:and|plus|as well as)\b|,(?! ?\d)")
_SPAN_OF_YEARS = _pattern(r" ?(?:through|to|[-–]) ?")
_FILLER = _pattern(
    r"^(?:\W|\b(?:what|which|how|much|many|is|was|are|were|did|does|do|the|its|of|in|for|by|to|with|and|or|compare|that"
    r"|those|between|respective)\b)+|(?:\W|\b(?:respectively|compare|in|of|for|and|the)\b)*(?<!\))$"
)
_REQUEST_TERMS = frozenset(
    label_terms(
        "calculate compute find show give latest paper article express constitute constitution much many respective proportion portion fraction"
    )
)
_FORECAST_TERMS = frozenset(label_terms("guidance outlook forecast expect project anticipate guide"))
_MAX_ITEMS = 6
_MAX_YEARS = 12


class Wanted(Enum):
    LEVEL = auto()
    CHANGE = auto()
    GROWTH = auto()
    COMPOUND_GROWTH = auto()
    GAP = auto()
    SHARE = auto()
    RATIO = auto()
    SUM = auto()
    MEAN = auto()
    CHOICE = auto()
    TABLE = auto()
    BREAKDOWN = auto()
    OTHER_ARITHMETIC = auto()


class Item(NamedTuple):
    """One thing that is asked about, in the question's words."""

    name: str
    target: Target


@dataclass(frozen=True)
class Reading:
    """One way to understand a question. "Sales and marketing" may be one item or two, so there may be several.

    `periods` are the ones to list, add or choose from; `latest` asks for that many of the latest instead. `direction`
    is 1 for a rise or the largest, and -1 for a fall or the smallest. `noun` is what a choice or a breakdown ranges
    over. With `of_growth`, a gap or a choice is about percentages of change.
    A level that must `say` something counts only if its label does, as in "Average price" or "Change in value".
    """

    wanted: Wanted
    items: tuple[Item, ...]
    periods: tuple[ReportingPeriod, ...] = ()
    latest: int = 0
    direction: int = 0
    noun: str = ""
    say: re.Pattern[str] | None = None
    of_growth: bool = False


def readings_of(question: str) -> list[Reading]:
    """Return the ways to answer the question from figures, the most literal first. There are none if it wants words."""
    return list(_Question(read_statement(question.replace("’", "'"))).readings())


@dataclass(frozen=True)
class _Question:
    statement: Statement

    @property
    def text(self) -> str:
        return self.statement.text

    def readings(self) -> Iterator[Reading]:
        text = self.text
        if _COUNTING.search(text):
            yield Reading(Wanted.OTHER_ARITHMETIC, ())
        elif choices := list(self._choices()):
            yield from choices
        elif wants_comparison(text) or _RECENT.search(text) or _BREAKDOWN.search(text):
            yield from self._arithmetic() if _MEAN.search(text) or _COMPOUND.search(text) else self._tables()
        elif _ASKS_FOR_FIGURE.search(text) and not (_ASKS_FOR_WORDS.search(text) or wants_explanation(text)):
            yield from list(self._arithmetic()) or self._tables()
        elif self._find(_AGAINST) or re.match(r"(?i)how (?:did|has|have) .*\b(?:change|grow|develop|evolve)", text):
            yield from list(self._changes()) or self._tables()
        elif self._periods and not re.search(rf"(?i)\b(?:{WH_WORDS})\b|^(?:is|are|was|were|do|does|did|has)\b", text):
            yield from list(self._arithmetic()) or self._tables()

    def _find(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        return self.statement.sentence.find(pattern, 0, len(self.text))

    @property
    def _periods(self) -> tuple[ReportingPeriod, ...]:
        """The periods that it names, earliest first. "2017 to 2019" includes 2018."""
        sentence = self.statement.sentence
        named = [each for each in sentence.periods if each.year or each.month or each.quarter]
        # "2012-13" is one year.
        named = [
            each
            for each in named
            if all(
                other.start != each.start or other.year == each.year or other.year > each.year
                for other in named
                if other.year and each.year
            )
        ]
        last = next((each for each in reversed(named) if each.year), None)
        if len(named) == 2 and last and not named[0].year and not self.text[named[0].end : last.start].count(" and "):
            named = [named[0].completed_by(last)] if not last.month else named
        named = [each if each.year else replace(each, year=last and last.year) for each in named]
        lengths = [each for each in sentence.periods if each.months and not (each.year or each.month or each.back)]
        named = [each.completed_by(lengths[0]) if lengths else each for each in named] or lengths[:1]
        if len(named) == 2 and (years := sorted(each.year for each in named if each.year)) and len(years) == 2:
            between = self.text[named[0].end : named[1].start]
            if _SPAN_OF_YEARS.fullmatch(between) and years[0] < years[1] <= years[0] + _MAX_YEARS:
                model = max(named, key=lambda each: bool(each.quarter or each.month))
                named = [replace(model, year=year, day=None) for year in range(years[0], years[1] + 1)]
        in_order = sorted(
            named, key=lambda each: (each.year or 0, each.month or (each.quarter or 4) * 3, each.day or 0)
        )
        return tuple(dict.fromkeys(in_order))

    def _terms(self, span: Span, *ignored: re.Match[str] | None) -> dict[str, float]:
        spans = [match.span() for match in ignored if match]
        dropped = _REQUEST_TERMS | (_FORECAST_TERMS if wants_forecast(self.text) else set())
        terms: dict[str, float] = {}
        for word in self.statement.sentence.words:
            is_ignored = word.term in dropped or any(start <= word.start < end for start, end in spans)
            if span[0] <= word.start < span[1] and not is_ignored:
                terms[word.term] = max(word.weight, terms.get(word.term, 0))
        return terms

    def _target(self, label: Terms) -> Target:
        periods = self._periods
        return Target(self.statement, label, forecast=wants_forecast(self.text)).at(periods[-1] if periods else None)

    def _name(self, span: Span) -> str:
        name = self.text[slice(*span)]
        for phrase in period_phrases(name):
            name = name.replace(phrase, "")
        name = _RECENT.sub("", name)
        return re.sub(r"'s?$", "", _FILLER.sub("", " ".join(name.split())))

    def _whole(self, *ignored: re.Match[str] | None) -> tuple[Item]:
        everything = (0, len(self.text))
        return (Item(self._name(everything), self._target(self._terms(everything, *ignored))),)

    def _items(self, spans: Sequence[Span], *ignored: re.Match[str] | None, common: Span = (0, 0)) -> tuple[Item, ...]:
        """Return an item for each span. Each may leave out what the others, or the `common` span, say of them all."""
        found = [(span, terms) for span in spans if max((terms := self._terms(span, *ignored)).values(), default=0) > 0]
        shared, labels = self._terms(common, *ignored), [terms for _, terms in found]
        if not 1 < len(found) <= _MAX_ITEMS:
            return ()
        items = []
        for span, terms in found:
            target = item_target(self._target({}), terms, labels)
            own = [each for each in self._periods if span[0] <= each.start < span[1]]
            target = replace(target, label={**shared, **target.label})
            names = names_in(f"and {self._name(span)}") if all(map(names_among, labels)) else []
            items.append(
                Item(
                    " ".join(names) or self._name(span),
                    target.at(own[-1]) if len(own) == 1 < len(self._periods) else target,
                )
            )
        return tuple(items)

    def _lists(self, *ignored: re.Match[str] | None, start: int = 0) -> Iterator[tuple[Item, ...]]:
        """Yield the question's list of items, cut at every comma and "and", or at only one of them."""
        cuts = [each.start() for each in self._find(_LIST_BREAK) if each.start() > start]
        for chosen in dict.fromkeys((tuple(cuts), *((cut,) for cut in cuts[:_MAX_ITEMS]))):
            if items := self._items(list(pairwise((0, *chosen, len(self.text)))), *ignored):
                yield items

    def _choices(self) -> Iterator[Reading]:
        """ "Which was larger, A or B?", "Which segment had the highest X?" and "In which year was X lowest?"."""
        which, comparative = _WHICH.match(self.text), _COMPARATIVE.search(self.text)
        if not comparative or re.search(r"(?i)\bhow (?:much|many)\b", self.text) or self.statement.sentence.figures:
            return
        reading = Reading(Wanted.CHOICE, (), direction=direction_of(comparative))
        reading = replace(reading, of_growth=re.search(r"(?i)\bgr[eo]w\b|\bfaste", self.text) is not None)
        noun = which and which["noun"]
        ignored = (comparative, which if noun and not label_terms(noun).keys() & {"revenu", "profit"} else None)
        if options := _OPTIONS.search(self.text, comparative.end()):
            start, end = options.span("options")
            if len([each for each in self._periods if each.start >= start]) > 1:
                yield replace(reading, items=self._whole(*ignored), periods=self._periods)
                return
            cuts = [each.start() for each in self._find(re.compile(r",? or |, ")) if start < each.start() < end]
            if items := self._items(list(pairwise((start, *cuts, end))), *ignored, common=(0, start)):
                yield replace(reading, items=items)
        elif noun and _PERIOD_NOUN.fullmatch(noun):
            periods = self._periods if len(self._periods) > 1 else ()
            yield replace(reading, items=self._whole(*ignored), periods=periods, latest=0 if periods else _MAX_YEARS)
        elif noun and noun.lower() not in ("is", "was", "are", "were"):
            yield replace(reading, items=self._whole(*ignored), noun=noun)

    def _tables(self) -> Iterator[Reading]:
        """A level, or several of them side by side."""
        text, periods = self.text, self._periods
        recent, breakdown, each = _RECENT.search(text), _BREAKDOWN.search(text), _EACH.search(text)
        latest = _count(recent["count"]) if recent else 0
        table = Reading(Wanted.TABLE, self._whole(recent, breakdown), periods, 0 if len(periods) > 1 else latest)
        if breakdown:
            yield replace(table, wanted=Wanted.BREAKDOWN, noun=breakdown["noun"] or "")
            return
        yield table if latest or len(periods) > 1 else Reading(Wanted.LEVEL, table.items)
        against = self._find(_AGAINST) or (self._find(re.compile(r"\b(?:with|to)\b")) if wants_comparison(text) else [])
        sides = self._items([(0, against[0].start()), (against[0].end(), len(text))], recent) if against else ()
        if sides:
            yield replace(table, items=sides)
        elif each or wants_comparison(text) or re.match(r"(?i)what (?:were|are)\b", text):
            yield from (replace(table, items=items) for items in self._lists(recent))

    def _arithmetic(self) -> Iterator[Reading]:
        if shares := list(self._shares()):
            yield from shares
        elif changes := list(self._changes()):
            yield from changes
        else:
            yield from self._aggregates()

    def _shares(self) -> Iterator[Reading]:
        if (self._find(DIRECTION) and len(self._periods) > 1) or (_MEAN.search(self.text) and len(self._periods) > 1):
            return
        (whole,) = self._whole()
        forms = [found for form in _SHARE_FORMS if (found := form.search(self.text))]
        is_ratio = re.search(r"(?i)\bratio\b", self.text) and not re.search(r"(?i)%|percent", self.text)
        if forms:
            yield Reading(Wanted.LEVEL, (whole,), say=_pattern(r"\bratio\b" if is_ratio else r"%|percent"))
        for found in forms[:2]:
            part, total = self._terms(found.span("part")), self._terms(found.span("whole"))
            part.pop("share", None)
            numerator = replace(
                whole.target, label=part, shared={t: w for t, w in total.items() if t not in (*part, WHOLE)}
            )
            denominator = replace(whole.target, label=total, excluded=frozenset(part.keys() - total.keys()))
            items = (
                Item(self._name(found.span("part")), numerator),
                Item(self._name(found.span("whole")), denominator),
            )
            if len(self._periods) == 2 and not (part and total.keys() - part.keys()):
                yield Reading(Wanted.RATIO, (whole,), self._periods)
            else:
                yield Reading(Wanted.RATIO if is_ratio else Wanted.SHARE, items)
        if (
            not forms
            and "margin" in (label := whole.target.label)
            and len(self._periods) < 2
            and not self._find(DIRECTION)
        ):
            yield Reading(Wanted.LEVEL, (whole,))
            profit = {term: weight for term, weight in label.items() if term != "margin"}
            profit |= {} if "ebitda" in profit else {"profit": 1.0}
            sales = {term: label[term] for term in label.keys() - QUALIFIERS - {"ebitda", "profit"}} | {"revenu": 1.0}
            revenue = replace(whole.target, label=sales, excluded=frozenset(profit.keys() - sales.keys()))
            yield Reading(Wanted.SHARE, (Item(whole.name, replace(whole.target, label=profit)), Item("", revenue)))

    def _changes(self) -> Iterator[Reading]:
        text, periods = self.text, self._periods
        gap, difference = next(iter(self._find(_GAP)), None), _DIFFERENCE.search(text)
        moves = [each for each in self._find(DIRECTION) if not _is_inside_name(each)]
        compound = _COMPOUND.search(text)
        if not (gap or difference or moves or compound):
            return
        if _MEAN.search(text) and (
            len(periods) > 2
            or len(_MEAN.findall(text)) > 1
            or re.search(r"(?i)average (?:\w+ )?(?:change|growth|increase)", text)
        ):
            yield Reading(Wanted.OTHER_ARITHMETIC, ())
            return
        directions = {direction_of(each) for each in moves} - {0}
        direction = directions.pop() if len(directions) == 1 else -1 if difference and not directions else 0
        relative = re.search(r"(?i)\bwhat percent(?:age)?\b(?! points)|\bpercent(?:age)? difference", text) is not None
        if gap and (sides := self._items([(0, gap.start()), (gap.end(), len(text))], _COMPARATIVE.search(text))):
            yield Reading(Wanted.GAP, sides, direction=direction or 1, of_growth=relative)
            return
        if difference and len(periods) < 2:
            yield from (
                Reading(Wanted.GAP, items, of_growth=relative)
                for items in self._lists(difference, start=difference.end())
                if len(items) == 2
            )
        if len(periods) < 2 and moves and not re.search(r"(?i)\bby (?:how|what)\b|\bby\W*$", text):
            yield Reading(Wanted.LEVEL, self._whole(), say=_pattern(re.escape(moves[0][0][:5])))
        rate = re.search(r"(?i)\b(?:growth|annual(?: growth)?) rate\b|\brate of\b|\bhow fast\b|\bon year\b", text)
        wanted = Wanted.GROWTH if _IN_PERCENT.search(_OF_A_PERCENTAGE.sub("", text)) else Wanted.CHANGE
        items = self._whole(compound, rate, gap, _RECENT.search(text))
        recent = _RECENT.search(text)
        yield Reading(
            Wanted.COMPOUND_GROWTH if compound else wanted,
            items,
            periods,
            _count(recent["count"]) if recent else 0,
            direction,
        )

    def _aggregates(self) -> Iterator[Reading]:
        periods, recent = self._periods, _RECENT.search(self.text)
        mean, total = _MEAN.search(self.text), next(iter(_SUM.finditer(self.text)), None)
        if (
            not (word := mean or total)
            or _EACH.search(self.text)
            or (
                self.text.lower().count("total") > 1
                and not mean
                and all(each.lower() == "total" for each in _SUM.findall(self.text))
            )
        ):
            return
        wanted = Wanted.MEAN if mean else Wanted.SUM
        if len(periods) > 1 or recent:
            latest = _count(recent["count"]) if recent and len(periods) < 2 else 0
            # "Total" may be the name of the row as well as the operation.
            yield Reading(wanted, self._whole(word if word[0].lower() != "total" else None, recent), periods, latest)
            return
        yield Reading(
            Wanted.LEVEL, self._whole(), say=None if word[0].lower() == "total" else _pattern(re.escape(word[0]))
        )
        yield from (Reading(wanted, items) for items in self._lists(word))
        if mean and not periods:
            yield Reading(wanted, self._whole(word), latest=_MAX_YEARS)


def _is_inside_name(word: re.Match[str]) -> bool:
    """ "Less", "more" and "gain" also stand in the names of rows, as in "Less than one year" and "Gain on sale"."""
    return (
        re.fullmatch(r"(?i)gains?|less|more|above|below|ahead|behind|up|down|greater|lower|higher", word[0]) is not None
    )


def _count(written: str | None) -> int:
    count = int(written) if written and written.isdecimal() else CARDINALS.get((written or "").lower())
    return min(count or _MAX_YEARS, _MAX_YEARS)
