"""From the comparisons of a statement's figures to what the facts propose: support, a contradiction, or nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from citeproof_contracts.claims import Derivation, Operation, Replacement
from citeproof_contracts.evidence import Finding, Quote, Stance
from citeproof_judgement.facts.assertions import Kind
from citeproof_judgement.facts.comparison import Comparison, Outcome
from citeproof_judgement.facts.corrections import replacement_for
from citeproof_judgement.facts.descriptions import derivation_sentence, fact_sentence
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.formulas import derivation_of
from citeproof_judgement.facts.glossary import WHOLE
from citeproof_judgement.facts.sentence import CAUSE
from citeproof_judgement.facts.setting import entity_terms, label_terms
from citeproof_judgement.facts.statements import Statement
from citeproof_judgement.facts.values import is_slip
from citeproof_text import sentences_of, text_for_model

_QUALIFIED = re.compile(r"\b(?:not|no|never|without|only|all|every|each|record|first|last|best|worst|most|\w+est)\b|n['’]t\b", re.I)
_REFERS_BACK = re.compile(r"(?:Th(?:is|ese|at)|It|The \w*(?:crease|cline|hange|rowth|rovement))")
_EXTRA_QUOTES = 2


@dataclass(frozen=True, eq=False)
class Proposal:
    """`comparisons` are those that were decided, and `findings` may say what the figures' own quotes do not."""

    statement: Statement
    stance: Stance
    comparisons: tuple[Comparison, ...]
    complete: bool
    findings: Sequence[Finding]

    @cached_property
    def deciding(self) -> list[Comparison]:
        wanted = Outcome.AGREES if self.stance is Stance.SUPPORTS else Outcome.DIFFERS
        return [each for each in self.comparisons if each.outcome is wanted]

    @cached_property
    def facts(self) -> list[Fact]:
        return _facts_of(self.deciding)

    @property
    def score(self) -> float:
        scores = [each.candidate.score for each in self.deciding if each.candidate]
        return min(scores) if self.stance is Stance.SUPPORTS else max(scores)

    @property
    def sure(self) -> bool:
        return (all if self.stance is Stance.SUPPORTS else any)(each.sure for each in self.deciding)

    @property
    def is_slip(self) -> bool:
        """Whether a differing figure looks like a mistyping of the source's."""
        return any(is_slip(each.assertion.figure.quantity, each.candidate.quantity) for each in self.deciding if each.candidate)

    @property
    def has_cause(self) -> bool:
        return bool(self.statement.sentence.find(CAUSE, 0, len(self.statement.text)))

    @property
    def is_qualified(self) -> bool:
        """Whether the statement denies, limits or ranks in words that no comparison covered."""
        spans = [(each.assertion.figure.quantity.start, each.assertion.figure.quantity.end) for each in self.comparisons]
        spans += [(period.start, period.end) for period in self.statement.sentence.periods]
        words = self.statement.sentence.find(_QUALIFIED, 0, len(self.statement.text))
        return any(not any(start <= word.start() < end for start, end in spans) and word[0].lower() != "interest" for word in words)

    @cached_property
    def unexplained(self) -> set[str]:
        """The statement's terms that its facts and their surroundings lack."""
        known = {WHOLE}
        for fact in _facts_of(self.comparisons):
            known.update(fact.figure.label, fact.nearby, fact.distant, fact.part, entity_terms(fact.quote.context.profile))
        known.update(*(self.statement.abbreviations.get(term, ()) for term in list(known)))
        return {term for term, weight in self.statement.terms.items() if weight >= 1 and term not in known}

    @cached_property
    def extra_quotes(self) -> list[Quote]:
        """The best findings in prose that add the statement's other words, such as a cause."""
        missing, chosen = set(self.unexplained), list[Quote]()
        own = {(fact.quote.source_ref, fact.quote.start) for fact in _facts_of(self.comparisons)}
        sources = {source for source, _ in own}
        options = {each: missing.intersection(read_sentence(each.quote).terms()) for each in self.findings if each.source_ref in sources and not each.context.table and (each.source_ref, each.start) not in own}
        if self.has_cause:
            # A quote that gives the cause of something else would pass for this one's.
            subject = {term for each in self.comparisons[:1] for term, weight in each.assertion.figure.label.items() if weight >= 1}
            subject -= entity_terms(self.facts[0].quote.context.profile)
            options = {each: terms for each, terms in options.items() if 2 * len(subject & _terms_with_lead(each)) >= len(subject)}
        while options and len(chosen) < _EXTRA_QUOTES:
            best = max(options, key=lambda each: len(options[each] & missing) + 0.15 * each.relevance * bool(options[each] & missing))
            if len(options[best] & missing) < (1 if self.has_cause or len(missing) < 3 else 2):
                break
            chosen.append(best)
            missing -= options.pop(best)
        return chosen

    @property
    def quotes(self) -> list[Quote]:
        """The evidence, led by the quote that has the right value."""
        return list({(each.source_ref, each.start): each for each in (*(fact.quote for fact in self.facts), *(self.extra_quotes if self.stance is Stance.SUPPORTS else ()))}.values())

    @property
    def derivations(self) -> tuple[Derivation, ...]:
        return tuple(dict.fromkeys(filter(None, (derivation_of(each.candidate) for each in self.deciding if each.candidate))))

    @cached_property
    def replacements(self) -> dict[Comparison, Replacement]:
        """What would make each differing figure or direction agree."""
        wrong = (each for each in self.comparisons if each.outcome is Outcome.DIFFERS)
        return {each: found for each in wrong if (found := replacement_for(self.statement, each))}

    @cached_property
    def corrected(self) -> str:
        text = self.statement.text
        for each in sorted(set(self.replacements.values()), key=lambda each: -each.start):
            text = text[: each.start] + each.replacement + text[each.start + len(each.written) :]
        return text

    @cached_property
    def pair(self) -> tuple[str, str]:
        """The facts as prose, and the statement with any wrong figure put right. Both spell a figure alike."""
        text, sentence = self.statement.text, self.statement.sentence
        facts = _facts_of(self.comparisons)
        context = facts[0].quote.context
        periods = ", ".join(dict.fromkeys(text[period.start : period.end] for period in sentence.periods))
        caption = context.table.partition("\n")[0][:200] if self.unexplained and "\t" not in context.table.partition("\n")[0] else ""
        opening = ", ".join(dict.fromkeys(filter(None, (context.profile.entity or context.title[:120], *context.outline[-1:], caption.rstrip(":"), periods))))
        pieces: dict[object, str] = {}
        for comparison in self.comparisons:
            quantity, candidate = comparison.assertion.figure.quantity, comparison.candidate
            written = text[quantity.start : quantity.end]
            if (replacement := self.replacements.get(comparison)) is not None:
                written = written.replace(replacement.written, replacement.replacement)
            is_figure = comparison.assertion.kind is Kind.FIGURE
            if candidate and candidate.operation and comparison.assertion.level and candidate.operation is Operation.SHARE:
                pieces[comparison] = f"It {written}."
            elif candidate and candidate.operation:
                pieces[comparison] = derivation_sentence(candidate, written if is_figure else "")
            elif candidate:
                fact = candidate.facts[0]
                if fact.in_table:
                    pieces[comparison] = fact_sentence(fact, written if is_figure else None)
                elif fact.quote not in pieces:
                    lead = sentences_of(re.split(r"\n\s*\n", fact.quote.context.before)[-1])[-1:] if self.unexplained or len(fact.figure.label) < 3 else []
                    pieces[fact.quote] = " ".join([*(each for each in lead if len(each) < 300), fact_sentence(fact, written if is_figure and fact.quantity.value >= 0 or is_figure and fact.figure.direction else None)])
        extra = [text_for_model(quote) for quote in self.extra_quotes]
        hypothesis = self.corrected
        if self.stance is Stance.CONTRADICTS and (causes := read_sentence(hypothesis).find(CAUSE, 0, len(hypothesis))) and all(each.assertion.figure.quantity.end < causes[0].start() + 4 for each in self.comparisons):
            hypothesis, extra = hypothesis[: causes[0].start()].rstrip(" ,") + ".", []
        return " ".join(dict.fromkeys([f"{opening}:", *pieces.values(), *extra])).lstrip(": "), hypothesis


def _terms_with_lead(quote: Quote) -> set[str]:
    """Return the terms of a quote, of its heading, and of the sentence that "The increase" or "This" refers to."""
    lead = "".join(sentences_of(quote.context.before)[-1:]) if _REFERS_BACK.match(quote.quote) else ""
    return {term for text in (quote.quote, lead, *quote.context.outline[-1:]) for term in label_terms(text)}


def _facts_of(comparisons: Sequence[Comparison]) -> list[Fact]:
    return list(dict.fromkeys(fact for each in comparisons if each.candidate for fact in each.candidate.facts))


def propose(statement: Statement, comparisons: Sequence[Comparison], findings: Sequence[Finding]) -> Proposal | None:
    """One figure that differs is a contradiction. Support needs every figure to agree."""
    decided = tuple(each for each in comparisons if each.outcome is not Outcome.UNKNOWN)
    complete = len(decided) == len(comparisons)
    if any(each.outcome is Outcome.DIFFERS for each in decided):
        return Proposal(statement, Stance.CONTRADICTS, decided, complete, findings)
    open_figures = any(each.outcome is Outcome.UNKNOWN and each.assertion.kind is Kind.FIGURE for each in comparisons)
    return Proposal(statement, Stance.SUPPORTS, decided, complete, findings) if decided and not open_figures else None


def suspected(statement: Statement, comparisons: Sequence[Comparison], findings: Sequence[Finding]) -> list[Proposal]:
    """Return a contradiction for each value that the statement's one unknown figure may have been meant to be."""
    unknown = [each for each in comparisons if each.outcome is not Outcome.AGREES and each.assertion.kind is Kind.FIGURE]
    if len(unknown) != 1:
        return []
    guesses = (replace(unknown[0], outcome=Outcome.DIFFERS, candidate=each, sure=False) for each in unknown[0].suspects)
    found = (propose(statement, [guess if each is unknown[0] else each for each in comparisons], findings) for guess in guesses)
    return [proposal for proposal in found if proposal and proposal.replacements]
