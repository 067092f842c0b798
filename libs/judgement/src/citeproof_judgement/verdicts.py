"""Compute a claim's verdict, band, support, flags and confidence from labelled quotes."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from math import sqrt

from citeproof_contracts.claims import Claim, Confidence, Derivation, Figure, Provenance, Scope, Support, Verdict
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
    scope: Scope = Scope(),  # noqa: B008 - frozen
    figure: Figure | None = None,
    derivations: Sequence[Derivation] = (),
    provenance: Provenance = Provenance.REPORTED,
    ceiling: Confidence = Confidence.HIGH,
) -> Claim:
    """Build the claim for a statement from its labelled evidence. The order of the evidence does not matter.

    `unjudged` is true if some relevant evidence got no label. `ceiling`, a model's own confidence, caps the claim's.
    """
    by_ref = {source.ref: source for source in sources}
    labels = review_labels(statement, evidence)
    claim = Claim(
        ref=ref,
        statement=statement,
        question_ref=question_ref,
        scope=scope,
        figure=figure,
        derivations=tuple(derivations),
        support=Support.UNSUPPORTED,
        verdict=Verdict.INSUFFICIENT_EVIDENCE,
        confidence=Confidence.LOW,
        provenance=provenance,
        band=band_of(0, 0),
        min_sources=min_sources,
        unjudged=unjudged,
        evidence=_with_origins(statement, [item for item in labels if not item.void], by_ref),
        voided=tuple(item for item in labels if item.void),
    )
    return _counted(claim, by_ref, today, ceiling)


def rebuild_claim(claim: Claim, sources: Iterable[Source], today: date, *, same_rules: bool = True) -> Claim:
    """Return what a stored claim's evidence gives, to compare with the claim.

    A claim that was made under other rules keeps its labels and their origins, and only those are counted again.
    """
    by_ref = {source.ref: source for source in sources}
    labels = review_labels(claim.statement, claim.evidence) if same_rules else claim.evidence
    valid = [item for item in labels if not item.void]
    reviewed = claim.replace(
        evidence=_with_origins(claim.statement, valid, by_ref) if same_rules else tuple(valid),
        voided=tuple(item for item in labels if item.void),
    )
    return _counted(reviewed, by_ref, today, Confidence.HIGH)


def _with_origins(statement: str, valid: Sequence[Evidence], sources: Mapping[str, Source]) -> tuple[Evidence, ...]:
    """Give each label its origin. Sources that decide the statement only when read together count as one."""
    origins = origins_of(valid, sources, statement)
    if together := {origins[item.source_ref] for item in valid if item.joint}:
        origins = merge_origins(origins, together)
    return tuple(item.replace(origin=origins[item.source_ref]) for item in valid)


def _counted(claim: Claim, sources: Mapping[str, Source], today: date, ceiling: Confidence) -> Claim:
    """Return the claim with the verdict, band, support, flags and confidence that its origins give."""
    supporting = [item for item in claim.evidence if item.stance is Stance.SUPPORTS]
    s = len({item.origin for item in supporting})
    c = len({item.origin for item in claim.evidence if item.stance is Stance.CONTRADICTS})
    support = support_of(s, claim.provenance)
    backers = [sources[item.source_ref] for item in supporting]
    flags = flags_of(claim, supporting, backers, today, disputed=bool(s and c))
    return claim.replace(
        support=support,
        verdict=verdict_of(s, c, claim.min_sources, unjudged=claim.unjudged),
        confidence=confidence_of(support, claim.provenance, backers, flags, ceiling),
        band=band_of(s, c),
        flags=flags,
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
