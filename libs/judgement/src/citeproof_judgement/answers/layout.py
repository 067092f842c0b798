"""Lay out a brief: which sentences stand in its answer, and which in its key evidence."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from citeproof_contracts.answers import ProposedAnswer
from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Finding
from citeproof_contracts.report import Author, Sentence
from citeproof_judgement.answers.claims import DERIVED
from citeproof_judgement.answers.selection import ANSWER_LIMITS, QuoteSelector, evidence_limits
from citeproof_text import text_for_display

_NEAREST_QUOTES = 2


class Layout(NamedTuple):
    answer: tuple[Sentence, ...] = ()
    evidence: tuple[Sentence, ...] = ()


def quoted_layout(proposed: ProposedAnswer, selector: QuoteSelector, key_evidence: int) -> Layout:
    """Return the brief as the local writer makes it, before the guard. A refusal shows only the nearest quotes."""
    points = _points(proposed, selector)
    if proposed.refusal:
        return Layout(evidence=points)
    if proposed.doubtful:
        return Layout(evidence=_quotations(selector.select(evidence_limits(_NEAREST_QUOTES))))
    if points:
        return split_at_limit(points)
    answer = _quotations(selector.select(ANSWER_LIMITS))
    return Layout(answer, _further_quotes(answer, selector, key_evidence))


def evidence_for_written(
    written: Sequence[Sentence], proposed: ProposedAnswer, selector: QuoteSelector, key_evidence: int
) -> tuple[Sentence, ...]:
    """Return the quotes that follow a hosted model's sentences, with all that the short answer and the table cite."""
    if proposed.points and (proposed.short_answer or proposed.table):
        return _points(proposed, selector)
    refs = proposed.short_answer.claim_refs if proposed.short_answer else ()
    phrase = _quotations(each for each in selector.supported if each.ref in refs)
    return (*phrase, *_further_quotes((*written, *phrase), selector, key_evidence))


def split_at_limit(sentences: Sequence[Sentence]) -> Layout:
    """Put the leading sentences that fit in the answer, and the rest in the evidence.

    The cut never separates a sentence from the opposing evidence that code added after it.
    """
    count = len(sentences)
    ends = [end for end in range(1, count + 1) if end == count or sentences[end].author is not Author.CODE]
    fitting = [
        end
        for end in ends
        if end <= ANSWER_LIMITS.sentences
        and len(" ".join(each.text for each in sentences[:end])) <= ANSWER_LIMITS.characters
    ]
    cut = max(fitting, default=min(ends, default=0))
    return Layout(tuple(sentences[:cut]), tuple(sentences[cut:]))


def cited_claims(sentences: Iterable[Sentence], claims: Mapping[str, Claim]) -> list[Claim]:
    return [claims[ref] for ref in dict.fromkeys(ref for sentence in sentences for ref in sentence.claim_refs)]


def _points(proposed: ProposedAnswer, selector: QuoteSelector) -> tuple[Sentence, ...]:
    supported = {each.ref: each for each in selector.supported}
    quotations = _quotations(supported[ref] for ref in dict.fromkeys(proposed.points) if ref in supported)
    if derived := selector.claims.get(DERIVED):
        return (Sentence(text=derived.statement, claim_refs=(DERIVED,), author=Author.CODE), *quotations)
    return quotations


def _further_quotes(shown: Sequence[Sentence], selector: QuoteSelector, most: int) -> tuple[Sentence, ...]:
    already = [item for claim in cited_claims(shown, selector.claims) for item in claim.evidence]
    return _quotations(selector.select(evidence_limits(most), after=already)) if already else ()


def _quotations(findings: Iterable[Finding]) -> tuple[Sentence, ...]:
    return tuple(Sentence(text=text_for_display(f), claim_refs=(f.ref,), author=Author.SOURCE) for f in findings)
