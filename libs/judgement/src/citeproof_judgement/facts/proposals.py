"""From the comparisons of a statement's figures to what the facts propose: support, a contradiction, or nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from citeproof_contracts.claims import Derivation, Replacement
from citeproof_contracts.evidence import Finding, Quote, Stance
from citeproof_judgement.facts import thresholds
from citeproof_judgement.facts.assertions import Kind
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.comparison import compare_by_source
from citeproof_judgement.facts.corrections import replacement_for, with_replacements
from citeproof_judgement.facts.directions import DIRECTION
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.formulas import derivation_of
from citeproof_judgement.facts.glossary import WHOLE
from citeproof_judgement.facts.outcomes import Comparison, Outcome
from citeproof_judgement.facts.rivals import holds
from citeproof_judgement.facts.sentence import CAUSE
from citeproof_judgement.facts.setting import FORECAST, entity_terms, spelled_out
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.supplements import other_sentences, quotes_adding
from citeproof_judgement.facts.terms import names_among
from citeproof_judgement.facts.values import is_slip, significant_digits

_QUALIFYING = re.compile(
    r"\b(?:not|no|never|without|only(?! \W?\d)|(?<!for )all|every|each"
    r"|record|first|last|best|worst|most|(?!interest)\w+est)\b|n['’]t\b",
    re.IGNORECASE,
)
_TWO_WORD_NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+")


@dataclass(frozen=True, eq=False)
class Proposal:
    """`comparisons` are those that were decided, and `complete` says that all were.

    `findings` may say what the figures' own quotes do not.
    """

    statement: Statement
    stance: Stance
    comparisons: tuple[Comparison, ...]
    complete: bool
    findings: Sequence[Finding]
    passage: tuple[Quote, ...] = ()
    """Quotes in which the judge has found the statement's other words."""

    @property
    def supports(self) -> bool:
        return self.stance is Stance.SUPPORTS

    @cached_property
    def deciding(self) -> list[Comparison]:
        return [each for each in self.comparisons if self.supports or each.outcome is Outcome.DIFFERS]

    @cached_property
    def facts(self) -> list[Fact]:
        """The facts that decide."""
        return _facts_of(self.deciding)

    @cached_property
    def all_facts(self) -> list[Fact]:
        return _facts_of(self.comparisons)

    @property
    def score(self) -> float:
        return (min if self.supports else max)(each.score for each in _candidates(self.deciding))

    @property
    def sure(self) -> bool:
        return (all if self.supports else any)(each.sure for each in self.deciding)

    @property
    def is_slip(self) -> bool:
        """Whether a differing figure looks like a mistyping of the source's, or stands beside it there."""
        pairs = ((each.assertion.figure, each.candidate) for each in self.deciding if each.candidate)
        return any(is_slip(figure.quantity, candidate.quantity) for figure, candidate in pairs) or any(
            other.facts[0].quote == each.candidate.facts[0].quote
            for each in self.deciding
            if each.candidate
            for other in each.beaten
        )

    @property
    def fits_loosely(self) -> bool:
        """Whether a fact has less than half of its figure's terms."""
        return any(each.found < thresholds.FEW_TERMS for each in _candidates(self.comparisons))

    @property
    def is_contested(self) -> bool:
        """Whether another fact fits the words of a figure better than the one that has its value."""
        return any(
            not other.mismatch
            and not holds(each.assertion, other)
            and other.score > each.candidate.score + thresholds.LEAD
            for each in self.comparisons
            if each.candidate and significant_digits(each.assertion.figure.quantity) < 4
            for other in each.candidates
        )

    @property
    def may_agree_by_chance(self) -> bool:
        """Whether the figures have few digits between them, and something about their scope is left open."""
        digits = sum(significant_digits(each.assertion.figure.quantity) for each in self.comparisons)
        return digits < 3 and not all(each.certain for each in _candidates(self.comparisons))

    @property
    def may_be_forecast(self) -> bool:
        """Whether a figure that is stated as a fact is also given, as fittingly, as a forecast."""
        return not FORECAST.search(self.statement.text) and any(
            other.facts[0].forecast and holds(each.assertion, other) and other.score > each.candidate.score
            for each in self.comparisons
            if each.candidate
            for other in each.candidates
        )

    @property
    def has_figure(self) -> bool:
        return any(each.assertion.kind is Kind.FIGURE for each in self.comparisons)

    @property
    def has_cause(self) -> bool:
        return bool(self.statement.sentence.find(CAUSE, 0, len(self.statement.text)))

    @property
    def is_qualified(self) -> bool:
        """Whether the statement denies, limits or ranks in words that no comparison covered."""
        sentence = self.statement.sentence
        quantities = [
            (each.assertion.figure.quantity.start, each.assertion.figure.quantity.end) for each in self.comparisons
        ]
        spans = [*quantities, *((period.start, period.end) for period in sentence.periods)]
        words = sentence.find(_QUALIFYING, 0, len(sentence.text))
        return any(
            all(not start <= word.start() < end for start, end in spans)
            for word in words
            if not self._starts_name_of_source(word.start())
        )

    def _starts_name_of_source(self, start: int) -> bool:
        """The "Best" of a company's name, as its report gives it, ranks nothing."""
        name = _TWO_WORD_NAME.match(self.statement.text, start)
        contexts = (fact.quote.context for fact in self.all_facts)
        return name is not None and any(name[0] in f"{each.profile.entity} {each.title}" for each in contexts)

    @cached_property
    def unexplained(self) -> set[str]:
        """The statement's terms that its facts and their surroundings lack."""
        known = {WHOLE}
        for fact in self.all_facts:
            known.update(fact.figure.label, fact.nearby, fact.distant, fact.part)
            known.update(
                entity_terms(fact.quote.context.profile), *spelled_out(fact.quote.context.abbreviations).values()
            )
        known.update(*(self.statement.abbreviations.get(term, ()) for term in list(known)))
        return {term for term, weight in self.statement.terms.items() if weight >= 1 and term not in known}

    @property
    def lacks_a_name(self) -> bool:
        """Whether the statement names someone or something that its facts and their surroundings do not."""
        return not self.unexplained.isdisjoint(names_among(self.statement.terms))

    @property
    def prose(self) -> list[Quote]:
        """The sentences whose own figures were compared, as opposed to cells and derivations."""
        single = [each.facts[0] for each in _candidates(self.comparisons) if not each.operation]
        return [fact.quote for fact in single if not fact.in_table]

    @cached_property
    def supplements(self) -> list[Quote]:
        """The sentences that add the statement's other words, such as a cause."""
        if self.passage:
            return list(self.passage)
        return quotes_adding(self.unexplained, self._other_sentences, for_cause=self.has_cause) or self.causes[:1]

    @cached_property
    def causes(self) -> list[Quote]:
        """The best other sentence, if any, that gives a cause for what the statement gives one for."""
        giving = (each for each in self._other_sentences if self.has_cause and CAUSE.search(each.quote))
        return [*sorted(giving, key=lambda each: (not DIRECTION.search(each.quote), -each.relevance))[:1]]

    @cached_property
    def _other_sentences(self) -> list[Finding]:
        """A sentence that gives the cause of another measure would pass for this one's, so it is left out."""
        effect = self.comparisons[0].assertion.figure.label if self.has_cause else None
        return other_sentences(self.all_facts, self.findings, about=effect)

    @property
    def quotes(self) -> list[Quote]:
        """The evidence, led by the quote that has the right value."""
        quotes = [*(fact.quote for fact in self.facts), *(self.supplements if self.supports else ())]
        return list({(each.source_ref, each.start): each for each in quotes}.values())

    @property
    def derivations(self) -> tuple[Derivation, ...]:
        return tuple(dict.fromkeys(filter(None, map(derivation_of, _candidates(self.deciding)))))

    @cached_property
    def replacements(self) -> dict[Comparison, Replacement]:
        """What would make each differing figure or direction agree."""
        wrong = (each for each in self.comparisons if each.outcome is Outcome.DIFFERS)
        return {each: found for each in wrong if (found := replacement_for(self.statement, each))}

    @cached_property
    def corrected(self) -> str:
        return with_replacements(self.statement.text, self.replacements.values())


def proposals_for(statement: Statement, findings: Sequence[Finding]) -> tuple[list[Comparison], list[Proposal]]:
    """Return the comparisons with all sources together, and what each source proposes, the best fit first."""
    overall, by_source = compare_by_source(statement, findings)
    proposals = [found for comparisons in by_source if (found := _propose(statement, comparisons, findings))]
    together = _propose(statement, overall, findings)
    if together and not any(each.supports or not together.supports for each in proposals):
        proposals.append(together)
    competitive = [each for each in proposals if _is_competitive(each, proposals, together)]
    return overall, sorted(competitive, key=lambda each: -each.score)


def possible_support(
    statement: Statement, comparisons: Sequence[Comparison], findings: Sequence[Finding]
) -> list[Proposal]:
    """Return support, if each figure whose words fit no fact well enough still has a fact with its value."""
    guessed = [
        replace(each, outcome=Outcome.AGREES, candidate=each.possible, sure=False) if each.possible else each
        for each in comparisons
    ]
    found = _propose(statement, guessed, findings) if any(each.possible for each in comparisons) else None
    return [found] if found and found.supports else []


def suspected(statement: Statement, comparisons: Sequence[Comparison], findings: Sequence[Finding]) -> list[Proposal]:
    """Return a contradiction for each value that the statement's one unknown figure may have been meant to be."""
    figures = [each for each in comparisons if each.assertion.kind is Kind.FIGURE]
    unknown = [each for each in figures if each.outcome is not Outcome.AGREES]
    if len(unknown) > 1:
        unknown = [
            each
            for each in unknown
            if any(is_slip(each.assertion.figure.quantity, one.quantity) for one in each.suspects[:1])
            and significant_digits(each.assertion.figure.quantity) > 2
        ]
    if len(unknown) != 1:
        return []
    (doubted,) = unknown
    guesses = (replace(doubted, outcome=Outcome.DIFFERS, candidate=each, sure=False) for each in doubted.suspects)
    variants = ([guess if each is doubted else each for each in comparisons] for guess in guesses)
    return [found for each in variants if (found := _propose(statement, each, findings)) and found.replacements]


def _propose(statement: Statement, comparisons: Sequence[Comparison], findings: Sequence[Finding]) -> Proposal | None:
    """One figure that differs is a contradiction. Support needs every figure to agree."""
    decided = tuple(each for each in comparisons if each.outcome is not Outcome.UNKNOWN)
    complete = len(decided) == len(comparisons)
    if any(each.outcome is Outcome.DIFFERS for each in decided):
        return Proposal(statement, Stance.CONTRADICTS, decided, complete, findings)
    if not decided or any(
        each.outcome is Outcome.UNKNOWN and each.assertion.kind is Kind.FIGURE for each in comparisons
    ):
        return None
    return Proposal(statement, Stance.SUPPORTS, decided, complete, findings)


def _is_competitive(proposal: Proposal, among: Sequence[Proposal], together: Proposal | None) -> bool:
    """Sources disagree only if their facts fit equally well. Otherwise the worse one is about something else."""
    best_for = max((each.score for each in among if each.supports), default=0)
    best_against = max((each.score for each in among if not each.supports), default=0)
    if proposal.supports:
        return bool(together and together.supports) or proposal.score >= best_against - thresholds.SUPPORT_MARGIN
    if proposal.score < max(best_for - thresholds.DISPUTE_MARGIN, best_against - thresholds.TIE):
        return False
    return not proposal.derivations if best_for else bool(together and not together.supports)


def _candidates(comparisons: Sequence[Comparison]) -> list[Candidate]:
    return [each.candidate for each in comparisons if each.candidate]


def _facts_of(comparisons: Sequence[Comparison]) -> list[Fact]:
    return list(dict.fromkeys(fact for candidate in _candidates(comparisons) for fact in candidate.facts))
