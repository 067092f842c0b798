"""Claims, as the ledger and a report hold them."""

from decimal import Decimal

from pydantic import Field

from citeproof_contracts.evidence import Evidence
from citeproof_contracts.values import CaseInsensitiveEnum, Value


class Verdict(CaseInsensitiveEnum):
    SUPPORTED = "SUPPORTED"
    CONTRADICTED = "CONTRADICTED"
    DISPUTED = "DISPUTED"
    INSUFFICIENT_EVIDENCE = "INSUFFICIENT_EVIDENCE"


class Support(CaseInsensitiveEnum):
    UNSUPPORTED = "UNSUPPORTED"
    SINGLE_SOURCE = "SINGLE_SOURCE"
    CORROBORATED = "CORROBORATED"


class Confidence(CaseInsensitiveEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Provenance(CaseInsensitiveEnum):
    MEASURED = "measured"
    REPORTED = "reported"
    ESTIMATED = "estimated"


class Flag(CaseInsensitiveEnum):
    CONTESTED = "contested"
    STALE = "stale"
    UNDATED = "undated"
    VALUE_UNVERIFIED = "value_unverified"


class Figure(Value):
    metric: str
    subject: str
    value: Decimal
    unit: str
    period: str | None = None


class Claim(Value):
    ref: str
    statement: str
    question_ref: str | None = None
    figure: Figure | None = None
    support: Support
    verdict: Verdict
    confidence: Confidence
    provenance: Provenance = Provenance.ESTIMATED
    band: tuple[float, float]
    flags: tuple[Flag, ...] = ()
    min_sources: int = 1
    unjudged: bool = Field(default=False, description="Relevant evidence could not be judged, which blocks SUPPORTED.")
    evidence: tuple[Evidence, ...] = Field(default=(), description="The quotes that count, for and against.")
    voided: tuple[Evidence, ...] = Field(default=(), description="Labels that a rule overruled, each with its reason.")
