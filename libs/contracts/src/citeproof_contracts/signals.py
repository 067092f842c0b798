"""Signals: figures that code or an upstream app measured, and the offers that prices are compared with."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from citeproof_contracts.values import HAS_WORDS, ONE_LINE, CaseInsensitiveEnum, Value

STORE = "store"
MOST_NAMES = 100

ShortText = Annotated[str, Field(max_length=200), ONE_LINE, HAS_WORDS]
Unit = Annotated[str, Field(max_length=30), ONE_LINE]
Amount = Annotated[
    Decimal,
    Field(gt=-(10**18), lt=10**18),
    AfterValidator(lambda value: value if int(value.as_tuple().exponent) >= -6 else round(value, 6).normalize()),
]
CURRENCY_SYMBOLS = {
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "US$": "USD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "R$": "BRL",
}
"""The symbols that only one currency has."""


def _currency_code(typed: str) -> str:
    code = CURRENCY_SYMBOLS.get(typed.upper(), typed.upper())
    if not (len(code) == 3 and code.isascii() and code.isalpha()):
        shared = f"several currencies are written {typed}, so " * (typed in ("$", "¥"))
        raise ValueError(f"{shared}give a three-letter code, such as USD or EUR")
    return code


Currency = Annotated[str, ONE_LINE, AfterValidator(_currency_code)]


class Comparator(CaseInsensitiveEnum):
    HISTORY = "history"
    COMPETITOR = "competitor"
    EXPOSURE = "exposure"


class Better(CaseInsensitiveEnum):
    HIGHER = "higher"
    LOWER = "lower"


class Period(Value):
    """From one day to another, both included."""

    start: date
    end: date

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end < self.start:
            raise ValueError("`end` is before `start`")
        return self

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1


class Signal(Value):
    """One measured figure, with what it can be compared to."""

    key: str = Field(pattern=r"^[a-z0-9][a-z0-9_.:-]{0,299}$", description="Such as `revenue` or `revenue.eur`.")
    metric: ShortText = Field(description='What was measured, as it would stand in a sentence: "the conversion rate".')
    subject: ShortText = Field(default=STORE, description=f"`{STORE}`, or a competitor's name.")
    value: Amount
    unit: Unit = Field(default="", description="`%`, a currency code, or a plural noun.")
    period: Period | None = Field(default=None, description="None for a present state or an all-time total.")
    better: Better | None = Field(default=None, description="Needed with `previous` or `competitor`.")
    previous: Amount | None = Field(default=None, description="The value in the equally long period before.")
    competitor: Amount | None = Field(default=None, description="The same measure at competitors.")
    competitor_name: ShortText = "competitors"
    external: bool = Field(default=False, description="The gap to competitors is an opportunity or a threat.")
    exposure: Annotated[Amount, Field(gt=0)] | None = Field(default=None, description="Money or stock at risk.")
    exposure_unit: Unit = ""
    sample: int | None = Field(default=None, ge=0, description="The rows that it rests on; few lower its confidence.")
    estimated: bool = Field(default=False, description="An estimate is shown, but no item rests on it alone.")
    detail: Annotated[str, Field(max_length=400), ONE_LINE] = Field(default="", description="Ends its sentence.")
    source: ShortText = Field(default="an upstream app", description="What it was measured from.")
    names: tuple[Annotated[str, Field(max_length=200), ONE_LINE], ...] = Field(
        default=(), max_length=MOST_NAMES, description="The products that it is about. A new one reopens a decision."
    )
    formula: Annotated[str, Field(max_length=400), ONE_LINE] = Field(default="", description="How it was computed.")
    breakdown: str | None = Field(default=None, description="The key of the rows behind it. Only code sets this.")
    claim_ref: str | None = Field(default=None, description="The claim that states it. Only code sets this.")

    @model_validator(mode="after")
    def _comparable(self) -> Self:
        if self.previous is not None and self.period is None:
            raise ValueError("`previous` needs a `period`: no trend is derived from an all-time total")
        if self.better is None and (self.previous is not None or self.competitor is not None):
            raise ValueError("a comparison needs `better`: `higher` or `lower`")
        return self

    @property
    def comparisons(self) -> dict[Comparator, Decimal]:
        """The comparators that this signal has."""
        figures = {
            Comparator.HISTORY: self.previous,
            Comparator.COMPETITOR: self.competitor,
            Comparator.EXPOSURE: self.exposure,
        }
        return {comparator: figure for comparator, figure in figures.items() if figure is not None}


class Offer(Value):
    """A product at a price, in the store or at a competitor."""

    seller: str
    title: str = ""
    variant: str = ""
    sku: str = Field(default="", description="The store's own SKU for this product, not the competitor's.")
    barcode: str = ""
    price: Decimal
    currency: str = Field(default="", description="Empty where the source gives none.")
