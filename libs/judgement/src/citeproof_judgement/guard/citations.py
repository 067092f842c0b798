"""Markers and the source list, which only code writes."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from citeproof_contracts.claims import Claim
from citeproof_contracts.evidence import Evidence, Stance
from citeproof_contracts.report import Author, Body, Sentence
from citeproof_judgement.guard.sections import FACTUAL
from citeproof_judgement.text import shown

AnyBody = TypeVar("AnyBody", bound=Body)


def markers(sentence: Sentence, claims: Iterable[Claim] | Mapping[str, Claim]) -> tuple[str, ...]:
    """The refs of the sources to mark after the sentence. A stated fact is marked only with what supports it."""
    by_ref = claims if isinstance(claims, Mapping) else {claim.ref: claim for claim in claims}
    evidence = [item for ref in sentence.claim_refs if ref in by_ref for item in by_ref[ref].evidence]
    if sentence.author in FACTUAL:
        evidence = [item for item in evidence if item.stance is Stance.SUPPORTS]
    elif sentence.author is Author.CODE and (quoted := [e for e in evidence if f"“{shown(e)}”" in sentence.text]):
        sides = {(item.stance, item.origin) for item in quoted}
        evidence = [item for item in evidence if (item.stance, item.origin) in sides]
    refs = dict.fromkeys(item.source_ref for item in evidence)
    return tuple(sorted(refs, key=int) if all(ref.isdecimal() and len(ref) < 9 for ref in refs) else refs)


def number_sources(body: AnyBody) -> AnyBody:
    """Keep the claims that a sentence cites and their sources, numbered in order of first citation.

    A void label on a source that nothing cites keeps the document's id as its `source_ref`.
    """
    claims = {claim.ref: claim for claim in body.claims}
    sentences = [sentence for section in body.sections for sentence in section.sentences]
    cited = {ref for sentence in sentences for ref in sentence.claim_refs}
    kept = [claim for claim in body.claims if claim.ref in cited]
    evidence = [item for claim in kept for item in claim.evidence]
    order = dict.fromkeys([*(ref for s in sentences for ref in markers(s, claims)), *(e.source_ref for e in evidence)])
    sources = {source.ref: source for source in body.sources}
    numbers = {ref: source.document_id for ref, source in sources.items()}
    numbers |= {ref: str(number) for number, ref in enumerate(order, 1)}
    origins = {item.source_ref: item.origin for item in evidence if item.origin != sources[item.source_ref].publisher}

    def renumbered(items: Iterable[Evidence]) -> tuple[Evidence, ...]:
        return tuple(item.replace(source_ref=numbers.get(item.source_ref, item.source_ref)) for item in items)

    return body.replace(
        claims=tuple(c.replace(evidence=renumbered(c.evidence), voided=renumbered(c.voided)) for c in kept),
        sources=tuple(
            sources[ref].replace(ref=numbers[ref], origin=origins.get(ref) or sources[ref].publisher) for ref in order
        ),
    )
