"""A competitor's shop as an X-Ray saw it, and the earlier market reports that a SWOT considered."""

from datetime import date
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import Field

from citeproof_contracts.values import HAS_WORDS, ONE_LINE, RequestModel, Value

ProductName = Annotated[str, Field(max_length=1_300), ONE_LINE, HAS_WORDS]


class Listing(NamedTuple):
    """One variant in a competitor's catalogue."""

    handle: str
    title: str
    options: str
    price: Decimal | None
    compare_at: Decimal | None
    barcode: str


class MatchCorrection(RequestModel):
    """A user's word on which of a competitor's products is the same as one of the store's."""

    own: ProductName = Field(description='The store\'s product: its SKU, or its name as in "House Espresso - 250 g".')
    theirs: ProductName | None = Field(default=None, description="The competitor's, by name. Null if it has none.")


class Competitor(Value):
    name: str = Field(description="The subject of its signals.")
    own_name: str = Field(default="", description="What its homepage calls it.")
    address: str = Field(description="Identifies the shop, whatever it is called: its host, and any path.")
    read_on: date
    currency: str = ""
    whole: bool = Field(default=False, description="`listings` are the entire catalogue, not a sample.")
    listings: tuple[Listing, ...] = ()
    corrections: tuple[MatchCorrection, ...] = Field(default=(), description="This run's, and those it inherited.")


class MarketReport(Value):
    """An earlier report that a SWOT used or left out."""

    run_id: str
    title: str
    made_on: date | None
    used: bool
    reason: str
