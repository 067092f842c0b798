"""Search ranks, and what code works out from them."""

from datetime import datetime
from decimal import Decimal

from pydantic import Field

from citeproof_contracts.claims import Provenance
from citeproof_contracts.values import CaseInsensitiveEnum, Value


class Device(CaseInsensitiveEnum):
    DESKTOP = "desktop"
    MOBILE = "mobile"


class Rank(Value):
    """An organic result. Only the adapter that read it from the provider stamps it as measured."""

    keyword: str
    device: Device = Device.DESKTOP
    rank: int
    domain: str
    url: str | None = Field(default=None, description="An estimate has none.")
    provenance: Provenance = Provenance.ESTIMATED
    seen_at: datetime | None = None


class Visibility(Value):
    """The roll-up of one domain's measured ranks."""

    domain: str
    searches: int = Field(description="Result pages that it is on.")
    best_rank: int | None
    average_rank: Decimal | None
    share_of_voice: Decimal = Field(description="Percent of all ranks, each weighted by how often it is clicked.")
    score: Decimal | None = Field(description="The fused score, from 0 to 100.")
