"""Compute a claim's verdict, band, support, flags and confidence from labelled quotes."""

from collections.abc import Iterable, Sequence
from datetime import date
from math import sqrt

from citeproof_contracts.claims import Claim, Confidence, Figure, Provenance, Support, Verdict
from citeproof_contracts.evidence import Evidence, Source, Stance
from citeproof_judgement.flags import confidence_of, flags_of
from citeproof_judgement.labels import review_labels
from citeproof_judgement.origins import merge_origins, origins_of
from citeproof_judgement.thresholds import BAND_Z

_WORST_FIRST = (Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.INSUFFICIENT_EVIDENCE, Verdict.SUPPORTED)


def build_claim(
    statement: str,
    evidence: Iterable[Evidence],
    sources: Iterable[Source],
    *,
    ref: str,
    min_sources: int,
    today: date,
    unjudged: bool = False,
    question_ref: str | None = None,
    figure: Figure | None = None,
    provenance: Provenance = Provenance.REPORTED,
    ceiling: Confidence = Confidence.HIGH,
) -> Claim:
    """Build the claim for a statement from its labelled evidence. The order of the evidence does not matter.

    `unjudged` is true if some relevant evidence got no label. `ceiling`, a model's own confidence, caps the claim's.
    """
    by_ref = {source.ref: source for source in sources}
    labels, jointly = review_labels(statement, evidence)
    valid = [item for item in labels if not item.void]
    origins = origins_of(valid, by_ref, statement)
    if jointly:
        # Sources that support the statement only when read together count as one origin.
        origins = merge_origins(origins, {origins[item.source_ref] for item in valid if item.stance is Stance.SUPPORTS})
    counted = tuple(item.replace(origin=origins[item.source_ref]) for item in valid)
    supporting = [item for item in counted if item.stance is Stance.SUPPORTS]
    s = len({item.origin for item in supporting})
    c = len({item.origin for item in counted if item.stance is Stance.CONTRADICTS})
    support = support_of(s, provenance)
    supporting_sources = [by_ref[item.source_ref] for item in supporting]
    flags = flags_of(statement, figure, supporting, supporting_sources, today, disputed=bool(s and c))
    return Claim(
        ref=ref,
        statement=statement,
        question_ref=question_ref,
        figure=figure,
        support=support,
        verdict=verdict_of(s, c, min_sources, unjudged=unjudged),
        confidence=confidence_of(support, provenance, supporting_sources, flags, ceiling),
        provenance=provenance,
        band=band_of(s, c),
        flags=flags,
        min_sources=min_sources,
        unjudged=unjudged,
        evidence=counted,
        voided=tuple(item for item in labels if item.void),
    )


def verdict_of(s: int, c: int, min_sources: int, *, unjudged: bool = False) -> Verdict:
    """Return the verdict for `s` supporting and `c` contradicting origins."""
    if s and c:
        return Verdict.DISPUTED
    if s >= min_sources and not unjudged:
        return Verdict.SUPPORTED
    return Verdict.CONTRADICTED if c >= min_sources else Verdict.INSUFFICIENT_EVIDENCE


def compound_verdict(parts: Sequence[Verdict]) -> Verdict:
    """Return the worst of the parts' verdicts."""
    return min(parts, key=_WORST_FIRST.index, default=Verdict.INSUFFICIENT_EVIDENCE)


def band_of(s: int, c: int) -> tuple[float, float]:
    """Return the Wilson interval on the supporting share of origins."""
    n = s + c
    if not n:
        return (0.0, 1.0)
    centre = s + BAND_Z**2 / 2
    spread = BAND_Z * sqrt(s * c / n + BAND_Z**2 / 4)
    return round(abs(centre - spread) / (n + BAND_Z**2), 4), round((centre + spread) / (n + BAND_Z**2), 4)


def support_of(s: int, provenance: Provenance) -> Support:
    if not s:
        return Support.UNSUPPORTED
    return Support.CORROBORATED if s >= 2 and provenance is not Provenance.MEASURED else Support.SINGLE_SOURCE
