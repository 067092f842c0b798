"""The sentences that say what a statement adds to its figures, such as their cause."""

import re
from collections.abc import Sequence

from citeproof_contracts.evidence import Finding, Quote
from citeproof_judgement.facts.fact import Fact
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.sentence import CAUSE
from citeproof_judgement.facts.setting import entity_terms, label_terms
from citeproof_judgement.facts.terms import Terms, strong_terms
from citeproof_text import sentences_of

_REFERS_BACK = re.compile(r"(?:Th(?:is|ese|at)|It|The \w*(?:crease|cline|hange|rowth|rovement))")
_MAX_QUOTES = 2
_NEAR = 2_500
# One term is worth this much relevance, in the reranker's logits.
_RELEVANCE_PER_TERM = 6.7


def other_sentences(facts: Sequence[Fact], findings: Sequence[Finding], *, about: Terms | None) -> list[Finding]:
    """Return the other sentences of the facts' sources. `about` names a measure that they must speak of."""
    used = {(fact.quote.source_ref, fact.quote.start) for fact in facts}
    sources = {source for source, _ in used}
    effect = strong_terms(about or {})
    effect -= entity_terms(facts[0].quote.context.profile)
    return [
        each
        for each in findings
        if each.source_ref in sources and not each.context.table and (each.source_ref, each.start) not in used
        if any(_is_related(each, fact) for fact in facts)
        if not effect or 2 * len(effect & _terms_with_lead(each, before_cause=True)) >= len(effect)
    ]


def is_effect_in(quote: Quote, measure: Terms) -> bool:
    """Return whether a sentence names all of a measure before it gives a cause."""
    effect = strong_terms(measure) - entity_terms(quote.context.profile)
    return len(effect - _terms_with_lead(quote, before_cause=True)) <= len(effect) // 4


def quotes_adding(terms: set[str], sentences: Sequence[Finding], *, for_cause: bool) -> list[Quote]:
    """Return the few of the sentences that have the most of these terms."""
    options = {each: terms.intersection(read_sentence(each.quote).terms()) for each in sentences}
    missing, chosen = set(terms), list[Quote]()
    while len(chosen) < _MAX_QUOTES and (gains := {each: n for each in options if (n := len(options[each] & missing))}):
        best = max(gains, key=lambda each: gains[each] + each.relevance / _RELEVANCE_PER_TERM)
        if not for_cause and len(missing) > 2 and gains[best] < 2:
            break
        chosen.append(best)
        missing -= options.pop(best)
    return chosen


def _is_related(quote: Quote, fact: Fact) -> bool:
    """A sentence far from a fact, with none of its words, is about something else."""
    terms = strong_terms(fact.figure.label)
    return abs(quote.start - fact.start) < _NEAR or not terms.isdisjoint(_terms_with_lead(quote))


def _terms_with_lead(quote: Quote, *, before_cause: bool = False) -> set[str]:
    """Return the terms of a quote, of its heading, and of the sentence that "The increase" or "This" refers to."""
    lead = "".join(sentences_of(quote.context.before)[-1:]) if _REFERS_BACK.match(quote.quote) else ""
    own = CAUSE.split(quote.quote)[0] or quote.quote if before_cause else quote.quote
    return {term for text in (own, lead, *quote.context.outline[-1:]) for term in label_terms(text)}
