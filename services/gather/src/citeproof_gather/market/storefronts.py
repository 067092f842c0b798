"""Reads a shop's public site: its homepage, `/products.json` and the JSON-LD of some product pages."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from pydantic import ValidationError

from citeproof_contracts.exports import Variant
from citeproof_contracts.kinds.xray import shop_address
from citeproof_contracts.report import Unchecked
from citeproof_contracts.runs import Depth
from citeproof_contracts.values import Value
from citeproof_gather.errors import FetchReason
from citeproof_gather.market.markup import Markup, clean_text, parse_decimal
from citeproof_gather.web import Fetched, FetchError, Web
from citeproof_judgement.sources import publisher_of
from citeproof_market.signals.measures import unchecked_note
from citeproof_market.xray.shops import Shop, StarRating, overall_rating
from citeproof_runtime.stages.job import Job

_PAGE_SIZE = 250
_CATALOGUE_PAGES = {Depth.QUICK: 4, Depth.STANDARD: 20, Depth.DEEP: 80}
_PRODUCT_PAGES = {Depth.QUICK: 4, Depth.STANDARD: 12, Depth.DEEP: 40}
_STORY_PAGES = 3
_PRODUCT_LINK = re.compile(r"/(?:products?|produkte?|p|item|shop)/[^/]", re.IGNORECASE)
_STORY_LINK = re.compile(r"about|story|ueber-uns|news|press|shipping", re.IGNORECASE)
_LOGIN_PATH = re.compile(r"/(?:password|log-?in|sign-?in)/?$", re.IGNORECASE)
_NONE_PUBLISHED = "the shop has no product list at /products.json"
_PASSWORD = "the shop is behind a password"
# Refusals that asking again would not change. Any other failure makes the report partial.
_REFUSALS = {
    FetchReason.DEAD_LINK: _NONE_PUBLISHED,
    FetchReason.ACCESS_DENIED: "the shop refuses access to it, as when it needs a password",
    FetchReason.ROBOTS_DISALLOWED: "the shop's robots.txt does not let robots read it",
}


class _Product(Value):
    handle: str
    title: str = ""
    variants: tuple[dict[str, Any], ...] = ()

    def listed(self) -> Iterator[Variant]:
        for each in self.variants:
            options = Variant.options_of([clean_text(each.get("title"))])
            prices = parse_decimal(each.get("price")), parse_decimal(each.get("compare_at_price"))
            yield Variant(
                self.handle, clean_text(self.title), options, "", None, *prices, barcode=clean_text(each.get("barcode"))
            )


class _Catalogue(Value):
    products: tuple[_Product, ...]


@dataclass(frozen=True)
class Storefront:
    """What was read from a shop's site. `pages` are the URLs that describe the company, homepage first.

    `address` identifies the shop. It is the bare host if that has a catalogue, since every path there is then one shop.
    """

    shop: Shop
    address: str = ""
    own_name: str = ""
    pages: Sequence[str] = ()
    unchecked: Sequence[Unchecked] = ()


async def read_storefront(job: Job, web: Web, url: str, name: str) -> Storefront:
    try:
        fetched = await web.raw(job, url)
    except FetchError as error:
        return _unread(url, name, str(error))
    if _is_password_page(fetched):
        return _unread(url, name, _PASSWORD)
    home = await asyncio.to_thread(Markup.of, fetched.url, fetched.body)
    products, unchecked = await _catalogue(job, web, fetched.url)
    links = [urljoin(fetched.url, f"/products/{quote(each.handle, safe='')}") for each in products]
    links = links or [link for link in home.links if _PRODUCT_LINK.search(urlsplit(link).path)]
    most = _PRODUCT_PAGES[job.run.depth]
    spread = links[:: max(1, len(links) // most)][:most]
    pages = [home, *filter(None, await asyncio.gather(*(_markup(job, web, link) for link in spread)))]
    offers = dict.fromkeys(offer for page in pages for offer in page.offers)
    # The catalogue names no currency. Use the one that the shop's pages show to the same visitor.
    named = Counter(filter(None, [page.currency for page in pages])) or Counter(code for _, code in offers if code)
    currency = max(named, key=named.__getitem__, default="")
    variants = [variant for product in products for variant in product.listed()]
    variants = variants or [variant for variant, code in offers if code in ("", currency)]
    ratings, whole = ratings_on(pages), bool(products) and not unchecked
    shop = Shop(name, publisher_of(fetched.url) or "", variants, whole, currency, overall_rating(ratings), ratings)
    stories = [
        link
        for link in home.links
        if _STORY_LINK.search(path := urlsplit(link).path) and not _PRODUCT_LINK.search(path)
    ]
    address = shop_address(urljoin(fetched.url, "/") if products else fetched.url)
    return Storefront(shop, address, home.name, [url, *sorted(stories, key=len)[:_STORY_PAGES]], unchecked)


def _unread(url: str, name: str, reason: str) -> Storefront:
    shop = Shop(name, publisher_of(url) or "")
    return Storefront(shop, shop_address(url), unchecked=[Unchecked(what=url, reason=reason)])


def _is_password_page(fetched: Fetched) -> bool:
    """Return whether the shop answered with its password form, as Shopify does by a redirect to /password."""
    redirected = len(fetched.hops) > 1 and _LOGIN_PATH.search(urlsplit(fetched.url).path)
    return bool(redirected) or b"storefront_password" in fetched.body


async def _catalogue(job: Job, web: Web, home: str) -> tuple[list[_Product], list[Unchecked]]:
    """Return the products in `/products.json`, with a note if the list is incomplete."""
    products: dict[str, _Product] = {}
    what = f"the whole catalogue of {urlsplit(home).netloc}"
    for page in range(1, _CATALOGUE_PAGES[job.run.depth] + 1):
        try:
            fetched = await web.raw(job, urljoin(home, f"/products.json?limit={_PAGE_SIZE}&page={page}"), 30_000_000)
            listed = (await asyncio.to_thread(_Catalogue.model_validate_json, fetched.body)).products
        except (FetchError, ValidationError) as error:
            if isinstance(error, FetchError):
                refusal = _REFUSALS.get(error.reason)
            else:
                refusal = _PASSWORD if _is_password_page(fetched) else _NONE_PUBLISHED
            if refusal and not products:
                return [], [unchecked_note(what, f"{refusal}, so only the products that its homepage links were read")]
            reason = str(error) if isinstance(error, FetchError) else "a part of it could not be read"
            return list(products.values()), [Unchecked(what=what, reason=reason)]
        if all(each.handle in products for each in listed):
            return list(products.values()), [] if products else [unchecked_note(what, "it lists no products")]
        products |= {each.handle: each for each in listed}
    return list(products.values()), [unchecked_note(what, "it is longer than this depth reads")]


async def _markup(job: Job, web: Web, url: str) -> Markup | None:
    with suppress(FetchError):
        fetched = await web.raw(job, url)
        return await asyncio.to_thread(Markup.of, fetched.url, fetched.body)
    return None


def ratings_on(pages: Sequence[Markup]) -> dict[str, StarRating]:
    """Return the shop's own rating, or else each product's."""
    of_shop = next((page.shop_stars for page in pages if page.shop_stars), None)
    of_products = {name: stars for page in pages for name, stars in page.product_stars.items()}
    # Some themes print the whole shop's rating on every product.
    if not of_shop and len(of_products) > 1 and len(set(of_products.values())) == 1:
        of_shop = next(iter(of_products.values()))
    return {"The whole shop": of_shop} if of_shop else of_products
