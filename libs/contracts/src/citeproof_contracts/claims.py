"""Claims, as the ledger and a report hold them."""

from decimal import Decimal

from pydantic import Field

from citeproof_contracts.evidence import Evidence, Quote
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


class Scope(Value):
    """What a sentence of a draft takes from its headings and from the sentences before it."""

    names: tuple[str, ...] = Field(default=(), description="Of who or what it may be about, the nearest first.")
    periods: tuple[str, ...] = Field(default=(), description="In the draft's words, the nearest first.")
    topic: str = Field(default="", description="Its headings, and the sentence that introduces its list.")
    previous: str = Field(default="", description="The sentence before it in its paragraph.")


class Operation(CaseInsensitiveEnum):
    DIFFERENCE = "difference"
    GROWTH = "growth"
    COMPOUND_GROWTH = "compound_growth"
    SHARE = "share"
    RATIO = "ratio"
    SUM = "sum"
    MEAN = "mean"
    COMPARISON = "comparison"
    RANK = "rank"


class Operand(Value):
    """A figure of a source that a derivation uses. `start` and `end` are those of the figure, inside a quote."""

    value: Decimal = Field(description="In base units: $46.3 billion is 46300000000, and 21.1% is 21.1.")
    unit: str | None = None
    text: str = Field(description='The figure with its scale and unit, such as "$46,298 million".')
    scope: str = Field(description="What it is a figure of, in the source's words.")
    source_ref: str
    start: int
    end: int
    page: int | None = None


class Derivation(Value):
    """A figure that code computed from facts."""

    operation: Operation
    formula: str = Field(description='For a reader, such as "(1,044 − 984) / 984 = 6.1%".')
    operands: tuple[Operand, ...]
    result: Decimal = Field(description="In base units. For a comparison or a rank, by how much the first leads.")
    unit: str | None = None
    years: int | None = Field(default=None, description="For compound growth: the years between the operands.")


class Nearest(Quote):
    """A quote that came close to deciding a claim."""

    reason: str = Field(description="Why it does not, in plain words.")


class Replacement(Value):
    """Words of a contradicted claim, and what the sources would put in their place."""

    written: str
    replacement: str
    start: int = Field(default=0, description="The offset of `written` in the claim's statement.")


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
    scope: Scope = Scope()
    derivations: tuple[Derivation, ...] = Field(default=(), description="Their operands stand in `evidence`.")
    nearest: tuple[Nearest, ...] = Field(default=(), description="For a claim with insufficient evidence.")
    replacements: tuple[Replacement, ...] = Field(default=(), description="With these made, the claim is supported.")

    @property
    def has_context(self) -> bool:
        """Whether the rules can read its quotes again: none is from a document that has since been removed."""
        return not any(item.context.removed for item in self.evidence)
