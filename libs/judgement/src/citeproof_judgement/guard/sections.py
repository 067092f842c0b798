"""Apply the guard to a report's sections."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from citeproof_contracts.claims import Claim, Flag
from citeproof_contracts.evidence import Source
from citeproof_contracts.report import FACTUAL, Author, Coverage, Removed, Section, Sentence
from citeproof_judgement.flags import contesting_claims
from citeproof_judgement.guard.attribution import attribution_prefix, opposing_quotes
from citeproof_judgement.guard.sentence_checks import removal_reason
from citeproof_judgement.reasons import Reason

_MARKER = re.compile(r" ?(?:\[\^?[A-Za-z]?\d{1,3}(?:[,;–-] ?[A-Za-z]?\d{1,3})*\]|【[^】]{1,40}】)")
_DEPENDS_ON_PREVIOUS = re.compile(
    r"\W*(?:it|its|they|their|he|his|she|her|this(?! (?:year|month|week|quarter))|that|these|those|such|both|neither"
    r"|the (?:former|latter|same|other|rest|company|firm|group|figure|increase|decrease|decline|rise|drop|move|deal)"
    r"|however|but|yet|and|so|also|still|instead|nevertheless|nonetheless|therefore|thus|hence|consequently|then"
    r"|moreover|furthermore|likewise|similarly|meanwhile|as a result|in addition(?! to)|by contrast|in contrast(?! to)"
    r"|in turn|for (?:example|instance|this reason|that reason)|(?:because of|despite|after|since) (?:this|that))\b",
    re.IGNORECASE,
)


class GuardResult(NamedTuple):
    sections: tuple[Section, ...]
    removed: tuple[Removed, ...]
    coverage: Coverage


def guard(
    sections: Sequence[Section],
    claims: Sequence[Claim],
    sources: Iterable[Source],
    vetoes: Mapping[Sentence, Reason] | None = None,
) -> GuardResult:
    """Remove the sentences that fail a check, and add attributions and opposing quotes to the rest.

    `vetoes` are the sentences that the judge refused, exactly as they were given to it, each with why.
    Call this only once for a report, or the attributions are added twice.
    """
    by_ref = {claim.ref: claim for claim in claims}
    by_source = {source.ref: source for source in sources}
    contested = contesting_claims(claims)
    guarded: list[Section] = []
    removed: list[Removed] = []
    for section in sections:
        kept, section_removed = _filter_sentences(section.sentences, by_ref, vetoes or {})
        guarded.append(section.replace(sentences=_annotate_sentences(kept, by_ref, by_source, contested)))
        removed += section_removed
    factual = sum(sentence.author in FACTUAL for section in sections for sentence in section.sentences)
    share = max(0.0, 1 - len(removed) / factual) if factual else 1.0
    return GuardResult(tuple(guarded), tuple(removed), Coverage(cited_share=round(share, 4), removed=len(removed)))


def _filter_sentences(
    sentences: Sequence[Sentence], claims: Mapping[str, Claim], vetoes: Mapping[Sentence, Reason]
) -> tuple[list[Sentence], list[Removed]]:
    """Split sentences into kept and removed. One that depends on a removed sentence just before it is removed too."""
    kept, removed = [], []
    reason = None
    for written in sentences:
        by_model = written.author is Author.MODEL
        sentence = written.replace(text=_MARKER.sub("", written.text).strip()) if by_model else written
        depends_on_removed = (
            reason is not None and written.author in FACTUAL and _DEPENDS_ON_PREVIOUS.match(sentence.text)
        )
        veto = vetoes.get(written) if by_model else None
        reason = removal_reason(sentence, claims) or veto or (Reason.LEANS_ON_REMOVED if depends_on_removed else None)
        if reason:
            removed.append(Removed(reason=reason.value, text=written.text))
        else:
            kept.append(sentence)
    return kept, removed


def _annotate_sentences(
    kept: Sequence[Sentence],
    claims: Mapping[str, Claim],
    sources: Mapping[str, Source],
    contested: Mapping[str, Sequence[Claim]],
) -> tuple[Sentence, ...]:
    """Add attributions, contested flags and opposing quotes to the kept sentences."""
    annotated: list[Sentence] = []
    stated = {ref for sentence in kept for ref in sentence.claim_refs}
    for sentence in kept:
        cited = [claims[ref] for ref in sentence.claim_refs]
        disputed = [claim for claim in cited if Flag.CONTESTED in claim.flags or claim.ref in contested]
        flags = tuple(dict.fromkeys((*sentence.flags, *[Flag.CONTESTED] * bool(disputed))))
        factual = sentence.author in FACTUAL
        prefix = attribution_prefix(cited, sources) if factual else ""
        annotated.append(sentence.replace(text=prefix + sentence.text, flags=flags))
        for claim in disputed if factual else ():
            unstated = [rival for rival in contested.get(claim.ref, ()) if rival.ref not in stated]
            annotated += [other for other in opposing_quotes(claim, unstated, sources) if other not in annotated]
    return tuple(annotated)
