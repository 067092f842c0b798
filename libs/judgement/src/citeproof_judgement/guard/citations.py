"""Build a report's numbered source list. No model writes it."""

from collections.abc import Iterable
from typing import TypeVar

from citeproof_contracts.claims import Claim, Nearest, Operand
from citeproof_contracts.evidence import Evidence
from citeproof_contracts.report import Body
from citeproof_judgement.markers import citation_markers

AnyBody = TypeVar("AnyBody", bound=Body)
Cited = TypeVar("Cited", Evidence, Nearest, Operand)


def sources_shown(claim: Claim) -> list[str]:
    """Return the refs of the sources that a claim shows: as evidence, as an operand or as a nearest quote."""
    operands = [operand for derivation in claim.derivations for operand in derivation.operands]
    return [item.source_ref for items in (claim.evidence, operands, claim.nearest) for item in items]


def number_sources(body: AnyBody) -> AnyBody:
    """Keep only the cited claims and their sources, and number the sources in order of first citation.

    A void label on a source that nothing cites keeps the document's id as its `source_ref`.
    """
    claims = {claim.ref: claim for claim in body.claims}
    sentences = [sentence for section in body.sections for sentence in section.sentences]
    cited = {ref for sentence in sentences for ref in sentence.claim_refs}
    kept = [claim for claim in body.claims if claim.ref in cited]
    evidence = [item for claim in kept for item in claim.evidence]
    order = dict.fromkeys(
        [
            *(ref for s in sentences for ref in citation_markers(s, claims)),
            *(ref for c in kept for ref in sources_shown(c)),
        ]
    )
    sources = {source.ref: source for source in body.sources}
    numbers = {ref: source.document_id for ref, source in sources.items()}
    numbers |= {ref: str(number) for number, ref in enumerate(order, 1)}
    origins = {item.source_ref: item.origin for item in evidence if item.origin != sources[item.source_ref].publisher}

    def renumbered(items: Iterable[Cited]) -> tuple[Cited, ...]:
        return tuple(item.replace(source_ref=numbers.get(item.source_ref, item.source_ref)) for item in items)

    def with_numbers(claim: Claim) -> Claim:
        return claim.replace(
            evidence=renumbered(claim.evidence),
            voided=renumbered(claim.voided),
            nearest=renumbered(claim.nearest),
            derivations=tuple(each.replace(operands=renumbered(each.operands)) for each in claim.derivations),
        )

    return body.replace(
        claims=tuple(map(with_numbers, kept)),
        sources=tuple(
            sources[ref].replace(ref=numbers[ref], origin=origins.get(ref) or sources[ref].publisher) for ref in order
        ),
    )
