"""Find the table that divides a figure into parts, as for "revenue by segment" or "Which region sold most?"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citeproof_judgement.answers import thresholds
from citeproof_judgement.answers.cell_labels import column_of, row_label_of
from citeproof_judgement.answers.figure_lookup import end_of, wants_percentage
from citeproof_judgement.answers.label_words import without_footnotes
from citeproof_judgement.answers.names import words_of
from citeproof_judgement.answers.questions import period_phrases
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import Role
from citeproof_judgement.facts.glossary import WHOLE
from citeproof_judgement.facts.scopes import FactSet, Fit, Mismatch
from citeproof_judgement.facts.series import same_series
from citeproof_judgement.facts.setting import entity_terms
from citeproof_judgement.facts.statements import Target
from citeproof_text.quantities.units import PERCENT

# Indexes into a cell's `labels`.
_ROW, _COLUMN = 0, 1
_WEIGHTS = {
    "found": 1.0,
    "names_noun": 0.4,
    "known_segments": 0.4,
    "adds_up": 0.2,
    "other_words": -0.3,
    "other_unit": -0.3,
}
# Having the measure is not enough: something must show that the table's parts are the ones that were asked for.
_MIN_SCORE = 1.05
_NOUN_STEM = 6


class _Line(NamedTuple):
    """One row or column of figures. `axis` says whether the rows' or the columns' labels name its parts."""

    axis: int
    fits: Sequence[Fit]


def parts_of(facts: FactSet, target: Target, noun: str, role: Role = Role.LEVEL) -> dict[str, Fit]:
    """Return the target's figure for each part, by the part's name. `noun` is the question's word for the parts."""
    divided = ((line, _named_parts(line, target)) for line in _lines(facts, target, role))
    scored = [(_score(line, parts, target, noun), parts) for line, parts in divided if len(parts) > 1]
    score, parts = max(scored, key=lambda option: option[0], default=(0, {}))
    return parts if score >= _MIN_SCORE else {}


def _lines(facts: FactSet, target: Target, role: Role) -> Iterator[_Line]:
    """Yield each row and column that has the measure for the period, which is the latest if none is given."""
    lines: defaultdict[tuple[int, object], list[Fit]] = defaultdict(list)
    cells = [fact for fact in facts.facts if fact.in_table and fact.figure.role is role and not fact.unknown_column]
    for fit in facts.rank(target, cells):
        fact = fit.fact
        if fit.found < thresholds.MIN_FOUND_IN_LABELS or fit.mismatch not in (None, Mismatch.PART):
            continue
        if target.periods or all(end_of(other) <= end_of(fact) for other in same_series(facts, fact)):
            # A row with cells for currency signs has the same header, spaced another way.
            header = (frozenset(words_of(fact.quote.context.table)), frozenset(fact.group))
            table = (fact.quote.source_ref, header, fact.figure.period, fact.quantity.unit == PERCENT)
            lines[_ROW, (table, _label(fact, _COLUMN))].append(fit)
            lines[_COLUMN, (table, fact.quote.start)].append(fit)
    for (axis, _), fits in lines.items():
        yield _Line(axis, sorted(fits, key=lambda fit: fit.fact.start))


def _named_parts(line: _Line, target: Target) -> dict[str, Fit]:
    parts = {}
    for fit in line.fits:
        terms, name = fit.fact.labels[line.axis], _label(fit.fact, line.axis)
        for phrase in period_phrases(name):
            name = name.replace(phrase, "")
        # A brand or a segment may bear the company's name.
        measure = target.label.keys() - entity_terms(fit.fact.quote.context.profile)
        naming = {term for term, weight in terms.items() if weight >= thresholds.MIN_NAMING_WEIGHT}
        is_measure = naming <= measure and (naming or line.axis == _COLUMN)
        if WHOLE not in terms and not is_measure and (name := without_footnotes(name).strip(" ,:")):
            parts[name] = fit
    return parts


def _label(fact: Fact, axis: int) -> str:
    return row_label_of(fact) if axis == _ROW else column_of(fact)


def _score(line: _Line, parts: dict[str, Fit], target: Target, noun: str) -> float:
    first = next(iter(parts.values()))
    context, measure = first.fact.quote.context, first.fact.labels[_COLUMN if line.axis == _ROW else _ROW]
    about = " ".join((context.table, *context.outline[-2:], *parts)).casefold()
    known = [name for name in parts if any(part.casefold() in name.casefold() for part in context.profile.parts)]
    total = sum(fit.fact.quantity.value for fit in parts.values())
    others = [fit.fact.quantity for fit in line.fits if fit not in parts.values()]
    signals: dict[str, float] = {
        "found": first.found,
        "names_noun": bool(noun) and noun.casefold()[:_NOUN_STEM] in about,
        "known_segments": noun.casefold().startswith(("segment", "division")) * len(known) / len(parts),
        "adds_up": any(abs(total - other.value) <= 2 * other.step for other in others),
        "other_words": sum(weight for term, weight in measure.items() if term not in (*target.label, WHOLE)),
        "other_unit": (first.fact.quantity.unit == PERCENT) != wants_percentage(target),
    }
    return sum(_WEIGHTS[name] * signal for name, signal in signals.items())
