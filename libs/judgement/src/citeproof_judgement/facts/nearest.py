"""The quotes that came closest to deciding a statement, each with the reason why it does not."""

from collections.abc import Iterator, Sequence

from citeproof_contracts.claims import Nearest
from citeproof_contracts.evidence import Finding, Quote
from citeproof_judgement.facts.assertions import Kind
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.descriptions import measure_of, period_text
from citeproof_judgement.facts.formulas import format_quantity
from citeproof_judgement.facts.outcomes import Comparison, Outcome
from citeproof_judgement.facts.passage_scopes import mismatches
from citeproof_judgement.facts.scopes import Mismatch
from citeproof_judgement.facts.setting import setting_of
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.values import agrees

_MAX_NEAREST = 3
_MIN_SCORE = 0.6
_MIN_RELEVANCE = -3.0
_ABOUT_SOMETHING_ELSE = {
    Mismatch.ENTITY: "it is about another company",
    Mismatch.NAME: "it is about something with another name or number",
    Mismatch.PART: "it is about one part, and not the whole",
    Mismatch.PERIOD: "it is about another period",
}


def nearest_quotes(
    statement: Statement, comparisons: Sequence[Comparison], findings: Sequence[Finding]
) -> tuple[Nearest, ...]:
    """Return the quotes nearest to each open figure, and then the most relevant ones."""
    found: dict[tuple[str, int], Nearest] = {}
    for quote, reason in (*_near_figures(statement, comparisons), *_near_words(statement, findings)):
        fields = {name: getattr(quote, name) for name in Quote.model_fields}
        found.setdefault((quote.source_ref, quote.start), Nearest(**fields, reason=reason))
    return tuple(found.values())[:_MAX_NEAREST]


def _near_figures(statement: Statement, comparisons: Sequence[Comparison]) -> Iterator[tuple[Quote, str]]:
    figures = [each for each in comparisons if each.assertion.kind is Kind.FIGURE]
    unknown = [each for each in figures if each.outcome is not Outcome.AGREES]
    for comparison in unknown:
        figure = comparison.assertion.figure
        written = statement.text[figure.quantity.start : figure.quantity.end]
        close = [each for each in comparison.candidates if each.score >= _MIN_SCORE]
        for candidate in [each for each in close if agrees(figure, each.quantity) and not each.operation][:1]:
            yield candidate.facts[0].quote, f"{written} is here, but {_why_not(candidate)}"
        for candidate in [each for each in close if not (each.mismatch or agrees(figure, each.quantity))][:1]:
            verb = "work out to" if candidate.operation else "give"
            closest = f"the closest figures {verb} {format_quantity(candidate.result)}"
            yield candidate.facts[0].quote, f"{closest}, not {written}, and may measure something else"
    for comparison in () if unknown else figures:
        if comparison.candidate:
            yield (
                comparison.candidate.facts[0].quote,
                "the figure agrees, but the rest of the sentence was not confirmed",
            )


def _why_not(candidate: Candidate) -> str:
    fact = candidate.facts[0]
    context = fact.quote.context
    if candidate.mismatch is Mismatch.PERIOD and fact.figure.period:
        return f"for {period_text(fact.figure.period)}"
    if candidate.mismatch is Mismatch.ENTITY:
        return f"for {context.profile.entity}"
    if candidate.mismatch is Mismatch.BASIS:
        return "as a forecast"
    if fact.in_table:
        return f"for “{measure_of(fact)}”"
    if candidate.mismatch is Mismatch.PART:
        return f"for {setting_of(context).part_name or 'one part'}, and not the whole"
    return "it may be the figure of something else"


def _near_words(statement: Statement, findings: Sequence[Finding]) -> Iterator[tuple[Quote, str]]:
    best = sorted((each for each in findings if each.relevance >= _MIN_RELEVANCE), key=lambda each: -each.relevance)[:2]
    for finding, mismatch in zip(best, mismatches(statement, best, among=findings), strict=True):
        yield finding, _ABOUT_SOMETHING_ELSE[mismatch] if mismatch else "it is on the subject, but does not say this"
