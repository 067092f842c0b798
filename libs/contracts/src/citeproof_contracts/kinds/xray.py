"""`xray`: one competitor, set against the tenant's own store."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field

from citeproof_contracts.competitors import MatchCorrection
from citeproof_contracts.exports import LATEST, ExportId, ExportKind
from citeproof_contracts.kinds.scope import Input, Url
from citeproof_contracts.ranks import Device
from citeproof_contracts.runs import Stage
from citeproof_contracts.signals import Currency, ShortText


def _with_scheme(address: object) -> object:
    return f"https://{address.strip()}" if isinstance(address, str) and "://" not in address else address


def _with_host(url: str) -> str:
    parts = urlsplit(url)
    if not parts.hostname or parts.username or parts.port == 0:
        raise ValueError("must be a shop's address, such as https://shop.example, with no user name")
    return url


def shop_address(url: str) -> str:
    """Return a URL's host and path, spelt one way: no scheme, `www.`, default port, query or trailing slash."""
    parts = urlsplit(url)
    host = parts.netloc.lower().removesuffix(":443").removesuffix(":80").removesuffix(".").removeprefix("www.")
    return host + parts.path.rstrip("/")


Shop = Annotated[Url, BeforeValidator(_with_scheme), AfterValidator(_with_host)]


class XrayInput(Input):
    kind = "xray"
    stages = (Stage.COLLECT, Stage.PLAN, Stage.GATHER, Stage.EXTRACT, Stage.VERIFY, Stage.SYNTHESIZE, Stage.PUBLISH)

    url: Shop
    name: ShortText | None = Field(default=None, description="What to call it. Default: its address.")
    store_url: Shop | None = Field(default=None, description="The tenant's own shop. Default: its latest exports.")
    orders: ExportId = LATEST
    products: ExportId = LATEST
    reviews: ExportId = LATEST
    currency: Currency | None = Field(default=None, description="Of the store's exports. Default: the orders'.")
    matches: tuple[MatchCorrection, ...] = Field(
        default=(), max_length=1_000, description="Corrections, which later X-Rays of this shop and SWOTs keep."
    )
    keywords: tuple[ShortText, ...] = Field(default=(), max_length=20, description="Searches whose ranks are measured.")
    devices: tuple[Device, ...] = Field(default=(Device.DESKTOP,), min_length=1, max_length=2)
    location_code: int = Field(default=2840, ge=1, le=10**9, description="DataForSEO's; 2840 is the United States.")
    language_code: str = Field(default="en", pattern=r"^[a-z]{2,3}(-[A-Za-z]{2,4})?$")

    @property
    def subject(self) -> str:
        return self.name or urlsplit(self.url).netloc.lower().removeprefix("www.")[:150]

    @property
    def title(self) -> str:
        return f"X-Ray of {self.subject}"

    @property
    def needs_documents(self) -> bool:
        return False

    @property
    def reads_pages(self) -> bool:
        return True

    @property
    def exports(self) -> dict[ExportKind, str]:
        return {ExportKind.ORDERS: self.orders, ExportKind.PRODUCTS: self.products, ExportKind.REVIEWS: self.reviews}

    @property
    def searches(self) -> list[tuple[str, Device]]:
        """Each result page to measure, once."""
        return list(dict.fromkeys((word.casefold(), device) for word in self.keywords for device in self.devices))
