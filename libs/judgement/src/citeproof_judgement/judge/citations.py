"""Which quotes of some passages a sentence would cite."""

from collections.abc import Sequence

from citeproof_contracts.evidence import Finding, Quote
from citeproof_judgement.answers.context import text_with_context
from citeproof_judgement.judge.premises import covering
from citeproof_judgement.judge.selection import MAX_CITED_QUOTES
from citeproof_text.terms import share_in, term_coverage

_CANDIDATES = 12
_MOST_RELEVANT = 2
_CHARACTERS = 1_300


def candidates(sentence: str, quotes: Sequence[Quote]) -> list[Quote]:
    """Those worth the reranker's time: the ones that together cover the sentence, then the ones most like it."""
    shares = dict(zip(quotes, term_coverage(sentence, [text_with_context(quote) for quote in quotes]), strict=True))
    ranked = sorted(shares, key=lambda quote: -shares[quote])
    return list(dict.fromkeys([*covering(sentence, ranked), *ranked]))[:_CANDIDATES]


def cited(sentence: str, findings: Sequence[Finding]) -> list[Finding]:
    """The most relevant, those that add the sentence's other words, and then as many more as the judge reads well.

    Where not all can be read, one that shares no word with the sentence would only distract the judge.
    """
    ranked = sorted(findings, key=lambda finding: -finding.relevance)
    chosen = covering(sentence, ranked, first=_MOST_RELEVANT)
    if sum(len(finding.quote) for finding in ranked) > _CHARACTERS:
        ranked = [finding for finding in ranked if share_in(finding.quote, sentence)]
    for finding in ranked:
        if finding not in chosen and sum(len(each.quote) for each in (*chosen, finding)) <= _CHARACTERS:
            chosen.append(finding)
    return chosen[:MAX_CITED_QUOTES]
