"""Ratings of a competitor against the tenant's own store."""

from pydantic import Field

from citeproof_contracts.values import CaseInsensitiveEnum, Value


class Dimension(CaseInsensitiveEnum):
    RANGE = "range"
    PRICE = "price"
    PROMOTION = "promotion"
    REPUTATION = "reputation"
    SEARCH_VISIBILITY = "search visibility"


class Standing(CaseInsensitiveEnum):
    """The competitor's position relative to the store."""

    AHEAD = "ahead"
    LEVEL = "level"
    BEHIND = "behind"
    NOT_ASSESSED = "not assessed"


class Rating(Value):
    dimension: Dimension
    standing: Standing
    claim_ref: str | None = None
    reason: str = Field(default="", description="Why it was not assessed.")
