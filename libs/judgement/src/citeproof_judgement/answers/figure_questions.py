"""Read what a question asks about figures: which things, for which periods, and what is to be done with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from citeproof_judgement.answers import question_words as words
from citeproof_judgement.answers.question_parts import MAX_YEARS, Item, QuestionParts
from citeproof_judgement.answers.questions import (
    wants_comparison,
    wants_explanation,
)
from citeproof_judgement.facts.directions import DIRECTION, direction_of
from citeproof_judgement.facts.glossary import QUALIFIERS, WHOLE
from citeproof_judgement.facts.setting import label_terms
from citeproof_judgement.facts.statements import read_statement
from citeproof_text.layout import Span
from citeproof_text.quantities import Quantity, quantities_in
from citeproof_text.quantities.number_words import CARDINALS
from citeproof_text.quantities.reporting_periods import ReportingPeriod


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


@dataclass(frozen=True)
class Reading:
    """One way to understand a question. "Sales and marketing" may be one item or two, so there may be several.

    `periods` are the ones to list, add or choose from; `latest` asks for that many of the latest instead. `direction`
    is 1 for a rise or the largest, and -1 for a fall or the smallest. `noun` is what a choice or a breakdown ranges
    over. With `of_growth`, a gap or a choice is about percentages of change.
    A level that must `say` something counts only if its label does, as in "Average price" or "Change in value".
    A choice with a `limit` asks which one is beyond it. One whose figures must be `computed` first, such as margins,
    has each option's name with the reading that gives its figure.
    """

    wanted: Wanted
    items: tuple[Item, ...]
    periods: tuple[ReportingPeriod, ...] = ()
    latest: int = 0
    direction: int = 0
    noun: str = ""
    say: re.Pattern[str] | None = None
    of_growth: bool = False
    limit: Quantity | None = None
    computed: tuple[tuple[str, "Reading"], ...] = ()


def readings_of(question: str) -> list[Reading]:
    """Return the ways to answer the question from figures, the most literal first. There are none if it wants words."""
    return list(_Question(read_statement(question.replace("’", "'"))).readings())


class _Question(QuestionParts):
    def readings(self) -> Iterator[Reading]:
        text = self.text
        wants_words = words.ASKS_FOR_WORDS.search(text) or wants_explanation(text)
        if limited := list(self._limits()):
            yield from limited
        elif words.COUNTING.search(text):
            yield Reading(Wanted.OTHER_ARITHMETIC, ())
        elif choices := list(self._choices()):
            yield from choices
        elif wants_comparison(text) or (
            not wants_words and (words.RECENT.search(text) or words.BREAKDOWN.search(text))
        ):
            yield from self._arithmetic() if words.MEAN.search(text) or words.COMPOUND.search(text) else self._tables()
        elif words.ASKS_FOR_FIGURE.search(text) and not wants_words:
            yield from list(self._arithmetic()) or self._tables()
        elif self.find(words.AGAINST) or words.HOW_CHANGED.match(text):
            yield from list(self._changes()) or self._tables()
        elif self.periods and not words.IS_SENTENCE.search(text):
            yield from list(self._arithmetic()) or self._tables()

    def _limits(self) -> Iterator[Reading]:
        """ "In which year was X below 100?" is a choice. "In how many years…?" gets the series."""
        over_time, limit = words.WHICH_PERIODS.search(self.text), words.LIMIT.search(self.text)
        if over_time and limit and (quantities := quantities_in(limit[0])):
            periods = self.periods if len(self.periods) > 1 else ()
            yield Reading(
                Wanted.TABLE if over_time["count"] else Wanted.CHOICE,
                self.whole(over_time, limit),
                periods,
                0 if periods else MAX_YEARS,
                direction_of(limit),
                limit=quantities[0],
            )

    def _choices(self) -> Iterator[Reading]:
        """ "Which was larger, A or B?", "Which segment had the highest X?" and "In which year was X lowest?"."""
        which, comparative = words.WHICH.match(self.text), words.COMPARATIVE.search(self.text)
        has_amount = any(each.quantity.unit or each.quantity.scale > 1 for each in self.statement.sentence.figures)
        if not comparative or words.HOW_MUCH.search(self.text) or has_amount:
            return
        reading = Reading(Wanted.CHOICE, (), direction=direction_of(comparative))
        reading = replace(reading, of_growth=words.GROWS.search(self.text) is not None)
        noun = which and which["noun"]
        ignored = (comparative, which if noun and not label_terms(noun).keys() & {"revenu", "profit"} else None)
        if options := self._options(comparative):
            start, end = options
            if len([each for each in self.periods if start <= each.start < end]) > 1:
                yield replace(reading, items=self.whole(*ignored), periods=self.periods)
                return
            cuts = [each.start() for each in self.find(re.compile(r",? or |, ")) if start < each.start() < end]
            common = (0, start) if start >= comparative.end() else (end, len(self.text))
            if items := self.items(list(pairwise((start, *cuts, end))), *ignored, common=common):
                yield from _choices_among(replace(reading, items=items))
        elif noun and words.PERIOD_NOUN.fullmatch(noun):
            periods = self.periods if len(self.periods) > 1 else ()
            yield replace(reading, items=self.whole(*ignored), periods=periods, latest=0 if periods else MAX_YEARS)
        elif noun and noun.lower() not in ("is", "was", "are", "were"):
            yield replace(reading, items=self.whole(*ignored), noun=noun)

    def _options(self, comparative: re.Match[str]) -> Span | None:
        """Return where "A or B" stands: after a comma, after "higher in", or as the subject of "Did A or B have"."""
        found = (
            words.OPTIONS.search(self.text, comparative.end())
            or words.OPTIONS_AFTER_PREPOSITION.search(self.text, comparative.end())
            or words.OPTIONS_AS_SUBJECT.match(self.text)
        )
        return found.span("options") if found else None

    def _tables(self) -> Iterator[Reading]:
        """A level, or several of them side by side."""
        text, periods = self.text, self.periods
        recent, breakdown, each = words.RECENT.search(text), words.BREAKDOWN.search(text), words.EACH.search(text)
        latest = _count(recent["count"]) if recent else 0
        table = Reading(Wanted.TABLE, self.whole(recent, breakdown), periods, 0 if len(periods) > 1 else latest)
        if breakdown:
            yield replace(table, wanted=Wanted.BREAKDOWN, noun=breakdown["noun"] or "")
            return
        yield table if latest or len(periods) > 1 else Reading(Wanted.LEVEL, table.items)
        against = self.find(words.AGAINST) or (
            self.find(re.compile(r"\b(?:with|to)\b")) if wants_comparison(text) else []
        )
        sides = self.items([(0, against[0].start()), (against[0].end(), len(text))], recent) if against else ()
        if sides:
            yield replace(table, items=sides)
        elif each or wants_comparison(text) or words.PLURAL.match(text):
            yield from (replace(table, items=items) for items in self.lists(recent))

    def _arithmetic(self) -> Iterator[Reading]:
        if shares := list(self._shares()):
            yield from shares
        elif changes := list(self._changes()):
            yield from changes
        else:
            yield from self._aggregates()

    def _shares(self) -> Iterator[Reading]:
        if (self.find(DIRECTION) and len(self.periods) > 1) or (words.MEAN.search(self.text) and len(self.periods) > 1):
            return
        (whole,) = self.whole()
        forms = [found for form in words.SHARE_FORMS if (found := form.search(self.text))]
        is_ratio = re.search(r"(?i)\bratio\b", self.text) and not re.search(r"(?i)%|percent", self.text)
        if forms:
            yield Reading(Wanted.LEVEL, (whole,), say=words.pattern(r"\bratio\b" if is_ratio else r"%|percent"))
        # "A as a percentage of B" can be read in only one way.
        for found in forms[: 1 if forms and forms[0].re is words.SHARE_FORMS[0] else 2]:
            part, total = self.terms(found.span("part")), self.terms(found.span("whole"))
            part.pop("share", None)
            numerator = replace(
                self.target(found.span("part")),
                label=part,
                shared={t: w / 2 for t, w in total.items() if t not in (*part, WHOLE)},
            )
            denominator = replace(
                self.target(found.span("whole")), label=total, excluded=frozenset(part.keys() - total.keys())
            )
            items = (
                Item(self.name(found.span("part")), numerator),
                Item(self.name(found.span("whole")), denominator),
            )
            if len(self.periods) == 2 and not (part and total.keys() - part.keys()):
                yield Reading(Wanted.RATIO, (whole,), self.periods)
            else:
                yield Reading(Wanted.RATIO if is_ratio else Wanted.SHARE, items)
        if not forms and "margin" in whole.target.label and len(self.periods) < 2 and not self.find(DIRECTION):
            yield Reading(Wanted.LEVEL, (whole,))
            yield _margin(whole)

    def _changes(self) -> Iterator[Reading]:
        text, periods = self.text, self.periods
        gap, difference = next(iter(self.find(words.GAP)), None), words.DIFFERENCE.search(text)
        moves = [each for each in self.find(DIRECTION) if not _is_inside_name(each)]
        compound = words.COMPOUND.search(text)
        if not (gap or difference or moves or compound):
            return
        if words.MEAN.search(text) and (
            len(periods) > 2 or len(words.MEAN.findall(text)) > 1 or words.MEAN_CHANGE.search(text)
        ):
            yield Reading(Wanted.OTHER_ARITHMETIC, ())
            return
        directions = {direction_of(each) for each in moves} - {0}
        direction = directions.pop() if len(directions) == 1 else -1 if difference and not directions else 0
        relative = words.RELATIVE_GAP.search(text) is not None
        if gap and (sides := self.items([(0, gap.start()), (gap.end(), len(text))], words.COMPARATIVE.search(text))):
            yield Reading(Wanted.GAP, sides, direction=direction or 1, of_growth=relative)
            return
        if difference and len(periods) < 2:
            yield from (
                Reading(Wanted.GAP, items, of_growth=relative)
                for items in self.lists(difference, start=difference.end())
                if len(items) == 2
            )
        if len(periods) < 2 and moves and not words.BY_HOW_MUCH.search(text):
            # A table of percentages, such as comparable sales, need not say that they are changes.
            said = re.escape(moves[0][0][:5]) + ("|%" if words.GROWTH_BASIS.search(text) else "")
            yield Reading(Wanted.LEVEL, self.whole(), say=words.pattern(said))
        rate = words.RATE.search(text)
        wanted = Wanted.GROWTH if words.IN_PERCENT.search(words.OF_A_PERCENTAGE.sub("", text)) else Wanted.CHANGE
        items = self.whole(compound, rate, gap, words.RECENT.search(text))
        recent = words.RECENT.search(text)
        yield Reading(
            Wanted.COMPOUND_GROWTH if compound else wanted,
            items,
            periods,
            _count(recent["count"]) if recent else 0,
            direction,
        )

    def _aggregates(self) -> Iterator[Reading]:
        periods, recent = self.periods, words.RECENT.search(self.text)
        mean, sums = words.MEAN.search(self.text), list(words.SUM.finditer(self.text))
        # "Total assets and total liabilities" names two rows, and asks for no sum.
        names_rows = len(sums) > 1 and all(each[0].lower() == "total" for each in sums)
        if not (word := mean or (sums[0] if sums and not names_rows else None)) or words.EACH.search(self.text):
            return
        wanted = Wanted.MEAN if mean else Wanted.SUM
        if len(periods) > 1 or recent:
            latest = _count(recent["count"]) if recent and len(periods) < 2 else 0
            # "Total" may be the name of the row as well as the operation.
            yield Reading(wanted, self.whole(word if word[0].lower() != "total" else None, recent), periods, latest)
            return
        yield Reading(
            Wanted.LEVEL, self.whole(), say=None if word[0].lower() == "total" else words.pattern(re.escape(word[0]))
        )
        yield from (Reading(wanted, items) for items in self.lists(word))
        if mean and not periods:
            yield Reading(wanted, self.whole(word), latest=MAX_YEARS)


def _margin(item: Item) -> Reading:
    """Return a margin as the share of revenue that the profit of that name is."""
    label = item.target.label
    profit = {term: weight for term, weight in label.items() if term != "margin"}
    profit |= {} if "ebitda" in profit else {"profit": 1.0}
    sales = {term: label[term] for term in label.keys() - QUALIFIERS - {"ebitda", "profit"}} | {"revenu": 1.0}
    revenue = replace(item.target, label=sales, excluded=frozenset(profit.keys() - sales.keys()))
    return Reading(Wanted.SHARE, (Item(item.name, replace(item.target, label=profit)), Item("", revenue)))


def _choices_among(choice: Reading) -> Iterator[Reading]:
    """Yield a choice among the items' own figures, and one among their growth rates or margins if it asks for those."""
    if not choice.of_growth:
        yield choice
    if choice.of_growth or all("margin" in item.target.label for item in choice.items):
        figures = (Reading(Wanted.GROWTH, (item,)) if choice.of_growth else _margin(item) for item in choice.items)
        yield replace(choice, computed=tuple(zip((item.name for item in choice.items), figures, strict=True)))


def _is_inside_name(word: re.Match[str]) -> bool:
    """ "Less", "more" and "gain" also stand in the names of rows, as in "Less than one year" and "Gain on sale"."""
    return (
        re.fullmatch(r"(?i)gains?|less|more|above|below|ahead|behind|up|down|greater|lower|higher", word[0]) is not None
    )


def _count(written: str | None) -> int:
    count = int(written) if written and written.isdecimal() else CARDINALS.get((written or "").lower())
    return min(count or MAX_YEARS, MAX_YEARS)
