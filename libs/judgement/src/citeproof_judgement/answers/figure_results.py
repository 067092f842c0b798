"""Work out each reading of a question from the facts, and keep the one whose facts fit best."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from citeproof_contracts.claims import Operation
from citeproof_judgement.answers import thresholds
from citeproof_judgement.answers.breakdowns import parts_of
from citeproof_judgement.answers.figure_lookup import (
    best_level,
    checked,
    has_type,
    is_close,
    is_labelled,
    latest_series,
    operands_for,
    series,
)
from citeproof_judgement.answers.figure_questions import Reading, Wanted
from citeproof_judgement.answers.figure_text import short_period, when_text
from citeproof_judgement.answers.question_words import SHARE_FORMS
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.figures import Role, periods_of_change
from citeproof_judgement.facts.operands import aggregates, derive, operand_values, pairs
from citeproof_judgement.facts.scopes import FactSet, Fit
from citeproof_judgement.facts.series import closeness, earlier_levels
from citeproof_judgement.facts.statements import Target
from citeproof_text.quantities import Quantity
from citeproof_text.quantities.units import PERCENT

Row = tuple[str, Sequence[Fit | None]]

_OPERATIONS = {
    Wanted.CHANGE: Operation.DIFFERENCE,
    Wanted.GAP: Operation.DIFFERENCE,
    Wanted.GROWTH: Operation.GROWTH,
    Wanted.COMPOUND_GROWTH: Operation.COMPOUND_GROWTH,
    Wanted.SHARE: Operation.SHARE,
    Wanted.RATIO: Operation.RATIO,
    Wanted.SUM: Operation.SUM,
    Wanted.MEAN: Operation.MEAN,
}


@dataclass(frozen=True)
class Result:
    """`figure` is one fact or a derivation. For a choice it is the comparison, and `chosen` names what leads.

    A choice among computed figures has them in `compared`, the leader first.
    """

    reading: Reading
    score: float
    figure: Candidate | None = None
    chosen: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Row] = ()
    compared: Sequence[Candidate] = ()

    @property
    def fits(self) -> list[Fit]:
        cells = [fit for _, fits in self.rows for fit in fits if fit]
        return [*(fit for each in (self.figure, *self.compared) if each for fit in each.fits), *cells]

    @property
    def is_in_prose(self) -> bool:
        """Whether it is one figure of a sentence, which the extractive reader may understand better."""
        return len(self.fits) == 1 and not self.rows and not is_labelled(self.fits[0].fact)

    @property
    def fits_closely(self) -> bool:
        return all(min(fit.named, fit.found) >= thresholds.CLOSE_FIT for fit in self.fits)

    @property
    def is_sure(self) -> bool:
        """Whether a sentence's figure fits so well that it stands without the reader's agreement."""
        fit = self.fits[0]
        is_plain = fit.fact.figure.period is not None and not fit.fact.quantity.spelled
        is_named = fit.fact.forecast or fit.named >= thresholds.MIN_NAMED_WITHOUT_READER
        return is_plain and is_named and fit.found >= thresholds.CLOSE_FIT


def best_result(readings: Sequence[Reading], facts: FactSet) -> Result | None:
    results = (result for reading in readings for result in _RESOLVERS[reading.wanted](reading, facts))
    return max(results, key=lambda result: result.score, default=None)


def _level(reading: Reading, facts: FactSet) -> Iterator[Result]:
    if fit := best_level(facts, reading.items[0].target, reading.say):
        yield Result(reading, fit.score + 0.05, Candidate(fit.fact.quantity, (fit,), fit.score))


def _derived(
    reading: Reading, facts: FactSet, candidates: Iterable[Candidate | None], bonus: float = 0
) -> Iterator[Result]:
    """Yield the derivations whose operands are all what the reading's items ask for."""
    for candidate in filter(None, candidates):
        named = list(zip(candidate.fits, (item.target for item in reading.items), strict=False))
        if all(map(is_close, candidate.fits)) and all(
            has_type(fit.fact, target, operand=True) and is_close(checked(fit, target, facts)) for fit, target in named
        ):
            yield Result(
                reading, candidate.score + bonus + 0.03 * all(fact.in_table for fact in candidate.facts), candidate
            )


def _change(reading: Reading, facts: FactSet) -> Iterator[Result]:
    target, operation, periods = reading.items[0].target, _OPERATIONS[reading.wanted], reading.periods
    if len(periods) > 1 or reading.latest:
        fits = (
            series(facts, target, (periods[0], periods[-1]))
            if periods[1:]
            else latest_series(facts, target, reading.latest)
        )
        if len(fits) > 1 and (first := fits[0]) and (last := fits[-1]) and first.fact is not last.fact:
            years = [fit.fact.figure.period.year or 0 for fit in (first, last) if fit.fact.figure.period]
            yield from _derived(
                reading,
                facts,
                [derive(operation, (last, first), years=max(1, years[-1] - years[0]))],
                closeness(first.fact, last.fact),
            )
    else:
        sentence = target.statement.sentence
        base = periods_of_change(sentence, sentence.periods)[1]
        if later := best_level(facts, target, operand=True):
            earlier = earlier_levels(facts, later.fact, base if base and base.back else None)[:1]
            yield from _derived(
                reading, facts, [derive(operation, (later, replace(later, fact=fact))) for fact in earlier]
            )
    if operation is not Operation.COMPOUND_GROWTH and len(periods) < 3:
        yield from _stated_change(reading, facts, target)


def _stated_change(reading: Reading, facts: FactSet, target: Target) -> Iterator[Result]:
    """A source's own figure for the change is used where its levels fit less well or are not given."""
    in_percent = reading.wanted is Wanted.GROWTH
    stated = [
        fact
        for fact in facts.facts
        if fact.figure.role is Role.CHANGE
        and not fact.unknown_column
        and (fact.quantity.unit == PERCENT or not in_percent)
    ]
    for fit in facts.rank(target, stated)[:8]:
        base, since = fit.fact.figure.base, reading.periods[0].year if reading.periods[1:] else None
        if is_close(checked(fit, target, facts)) and not (since and base and base.year not in (None, since)):
            other_unit = not in_percent and fit.fact.quantity.unit == PERCENT
            yield Result(reading, fit.score - 0.08 - 0.1 * other_unit, Candidate(fit.fact.quantity, (fit,), fit.score))


def _pair(reading: Reading, facts: FactSet) -> Iterator[Result]:
    operation = _OPERATIONS[reading.wanted]
    if reading.wanted is Wanted.GAP and reading.of_growth:
        operation = Operation.GROWTH
    if len(reading.items) == 2:
        found = pairs(operands_for(reading, facts), reading.items[0].target, reading.items[1].target, [operation])
        possible = (each for each in found if _has_one_scale(each) and not _exceeds_whole(reading, each))
        yield from _derived(reading, facts, possible, 0.03)
    else:
        named = sorted(reading.periods, key=lambda period: period.start)
        fits = [fit for fit in series(facts, reading.items[0].target, named) if fit]
        yield from _derived(reading, facts, [derive(operation, fits)] if len(fits) == 2 else [])


def _exceeds_whole(reading: Reading, candidate: Candidate) -> bool:
    """A part is no larger than its whole. Only "A as a percentage of B" may be over 100%."""
    is_explicit = SHARE_FORMS[0].search(reading.items[0].target.statement.text)
    return reading.wanted is Wanted.SHARE and candidate.result.value > 100 and not is_explicit


def _has_one_scale(candidate: Candidate) -> bool:
    """A bare number beside an amount in millions has lost its scale or its unit, and gives a meaningless result."""
    quantities = [fact.quantity for fact in candidate.facts]
    has_bare = any(each.unit is None and each.scale == 1 for each in quantities)
    return candidate.operation is Operation.RATIO or not (has_bare and any(each.scale > 1 for each in quantities))


def _aggregate(reading: Reading, facts: FactSet) -> Iterator[Result]:
    operation, targets = _OPERATIONS[reading.wanted], [item.target for item in reading.items]
    if len(targets) > 1:
        yield from _derived(reading, facts, aggregates(operands_for(reading, facts), targets, operation), 0.05)
        return
    found = (
        series(facts, targets[0], reading.periods)
        if reading.periods[1:]
        else latest_series(facts, targets[0], reading.latest)
    )
    if len(fits := [fit for fit in found if fit]) == len(found) == len({fit.fact for fit in fits}) > 1:
        yield from _derived(reading, facts, [derive(operation, fits)])


def _table(reading: Reading, facts: FactSet) -> Iterator[Result]:
    rows: list[Row]
    if len(reading.periods) > 1 and all(
        item.target.periods == reading.items[0].target.periods for item in reading.items
    ):
        columns = list(map(when_text, reading.periods))
        rows = [(item.name, series(facts, item.target, reading.periods)) for item in reading.items]
    elif reading.latest:
        found = [
            (item.name, {_period_of(fit): fit for fit in latest_series(facts, item.target, reading.latest)})
            for item in reading.items
        ]
        columns = list(dict.fromkeys(column for _, fits in found for column in fits))
        rows = [(name, [fits.get(column) for column in columns]) for name, fits in found]
    else:
        rows = [(item.name, [best_level(facts, item.target)]) for item in reading.items]
        columns = [" / ".join(dict.fromkeys(_period_of(fit) for _, (fit,) in rows if fit))]
    cells = [fit for _, fits in rows for fit in fits]
    if (
        (found_fits := [fit for fit in cells if fit])
        and len({fit.fact for fit in found_fits}) == len(found_fits)
        and (all(cells) or all(fit.named >= thresholds.CLOSE_FIT for fit in found_fits))
    ):
        score = sum(fit.score if fit else 0.6 for fit in cells) / len(cells)
        yield Result(reading, score, columns=columns, rows=rows)


def _period_of(fit: Fit) -> str:
    return when_text(fit.fact.figure.period)


def _breakdown(reading: Reading, facts: FactSet) -> Iterator[Result]:
    target = reading.items[0].target
    periods = reading.periods or (None,)
    by_period = [parts_of(facts, target.at(period) if period else target, reading.noun) for period in periods]
    if names := list(dict.fromkeys(name for parts in by_period for name in parts)):
        columns = [when_text(period) if period else _period_of(by_period[0][names[0]]) for period in periods]
        yield Result(
            reading, 1, columns=columns, rows=[(name, [parts.get(name) for parts in by_period]) for name in names]
        )


def _choice(reading: Reading, facts: FactSet) -> Iterator[Result]:
    if reading.computed:
        found = [(name, best_result([each], facts)) for name, each in reading.computed]
        yield from list(_leader(reading, found)) or _table(replace(reading, latest=2 * reading.of_growth), facts)
    elif reading.noun:
        yield from _leading_part(reading, facts)
    elif not reading.of_growth:
        for table in _table(reading, facts):
            yield from _leading_cell(table)


def _leading_part(reading: Reading, facts: FactSet) -> Iterator[Result]:
    """Choose among the parts of a breakdown, by their levels or by how fast those grew."""
    parts = parts_of(facts, reading.items[0].target, reading.noun)
    if reading.of_growth:
        rates = {
            name: derive(Operation.GROWTH, (fit, replace(fit, fact=earlier)))
            for name, fit in parts.items()
            for earlier in earlier_levels(facts, fit.fact, None)[:1]
        }
        if parts and len(rates) == len(parts):
            yield from _leader(reading, [(name, Result(reading, 1, rate)) for name, rate in rates.items()])
            return
        parts = parts_of(facts, reading.items[0].target, reading.noun, Role.CHANGE)
    if parts:
        columns = [_period_of(next(iter(parts.values())))]
        yield from _leading_cell(Result(reading, 1, columns=columns, rows=[(n, [fit]) for n, fit in parts.items()]))


def _leader(reading: Reading, found: Sequence[tuple[str, Result | None]]) -> Iterator[Result]:
    """Choose among figures that had to be worked out. If the sources state them all, those are compared instead."""
    figures = [(name, result.figure) for name, result in found if result and result.figure]
    if len({each.facts[0] for _, each in figures}) < max(2, len(found)):
        return
    figures.sort(key=lambda pair: -reading.direction * pair[1].result.value)
    names, compared = zip(*figures, strict=True)
    if not any(each.operation for each in compared):
        rows = [(name, each.fits) for name, each in figures]
        yield from _leading_cell(Result(reading, 1, columns=[_period_of(compared[0].fits[0])], rows=rows))
    elif all(each.operation for each in compared) and compared[0].result.value != compared[1].result.value:
        yield Result(reading, 1, chosen=names[0], compared=compared)


def _leading_cell(table: Result) -> Iterator[Result]:
    """Choose the largest or smallest figure of a table's one row or one column, if none is missing."""
    reading, by_row = table.reading, len(table.rows) > 1
    cells = [(name, fit) for name, fits in table.rows for fit in fits]
    found = [(name if by_row else short_period(fit.fact), fit) for name, fit in cells if fit]
    if len(found) < max(2, len(cells)) or (by_row and len(table.columns) > 1):
        return
    if not all(fit.fact.in_table or fit.named >= thresholds.CLOSE_FIT for _, fit in found):
        return
    values = operand_values(Operation.COMPARISON, [fit.fact for _, fit in found])
    ranked = [
        each for _, each in sorted(zip(values, found, strict=True), key=lambda pair: -reading.direction * pair[0])
    ]
    if reading.limit and sum(_passes(fit.fact.quantity, reading.limit, reading.direction) for _, fit in found) != 1:
        yield table
        return
    operation = Operation.RANK if len(found) > 2 and reading.direction > 0 else Operation.COMPARISON
    lead = derive(operation, [fit for _, fit in (ranked if operation is Operation.RANK else ranked[:2])])
    if lead and lead.quantity.value:
        yield replace(table, figure=lead, chosen=ranked[0][0])


def _passes(figure: Quantity, limit: Quantity, direction: int) -> bool:
    """Return whether the figure is beyond the limit. A table that gives no scale is taken to have the limit's."""
    unscaled = figure.scale == 1 and abs(figure.value) * 100 < abs(limit.value)
    return (figure.value * (limit.scale if unscaled else 1) - limit.value) * direction > 0


_RESOLVERS: dict[Wanted, Callable[[Reading, FactSet], Iterator[Result]]] = {
    Wanted.LEVEL: _level,
    **dict.fromkeys((Wanted.CHANGE, Wanted.GROWTH, Wanted.COMPOUND_GROWTH), _change),
    **dict.fromkeys((Wanted.GAP, Wanted.SHARE, Wanted.RATIO), _pair),
    **dict.fromkeys((Wanted.SUM, Wanted.MEAN), _aggregate),
    Wanted.CHOICE: _choice,
    Wanted.TABLE: _table,
    Wanted.BREAKDOWN: _breakdown,
    Wanted.OTHER_ARITHMETIC: lambda reading, facts: iter(()),
}
