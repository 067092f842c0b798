"""Parses a shop page's machine-readable data: JSON-LD, name, currency and links."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from html import unescape
from typing import Any, Self
from urllib.parse import urljoin, urlsplit

from lxml.html import HTMLParser, document_fromstring

from citeproof_contracts.exports import Variant
from citeproof_contracts.values import without_controls
from citeproof_market.xray.shops import StarRating
from citeproof_text.charsets import decode_text

Node = dict[str, Any]

_PRODUCTS = {"Product", "ProductGroup"}
_SHOPS = {"Organization", "OnlineStore", "OnlineBusiness", "Store", "LocalBusiness", "WebSite"}
_BARCODES = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8")
_SHOPIFY_CURRENCY = re.compile(r"""Shopify\.currency\s*=\s*\{\s*["']?active["']?\s*:\s*["']([A-Z]{3})""")
_META_CURRENCY = "//meta[@property='og:price:currency' or @property='product:price:currency']/@content"
# schema.org asks for a decimal point. A comma before the last one or two digits is the only unambiguous variant.
_NUMBER = re.compile(r"\d{1,10}(?:\.\d{1,16}|,\d\d?)?")
_MAX_DEPTH = 12


def clean_text(value: object) -> str:
    return " ".join(without_controls(unescape(str(value))).split())[:150] if isinstance(value, str | int) else ""


def parse_decimal(value: object) -> Decimal | None:
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text := str(value).strip()) else None


def _as_nodes(value: object) -> list[Node]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _has_type(node: Node, types: set[str]) -> bool:
    named = node.get("@type")
    return any(str(each).rpartition("/")[2] in types for each in (named if isinstance(named, list) else [named]))


def _nodes(value: object, depth: int = 0) -> Iterator[Node]:
    """Yield JSON-LD nodes recursively. Skip a product's children: they are its variants or other shops' products."""
    for node in _as_nodes(value) if depth < _MAX_DEPTH else ():
        yield node
        if not _has_type(node, _PRODUCTS):
            for inner in node.values():
                yield from _nodes(inner, depth + 1)


def _stars(node: Node) -> StarRating | None:
    for rating in _as_nodes(node.get("aggregateRating")):
        value, best = parse_decimal(rating.get("ratingValue")), parse_decimal(rating.get("bestRating", 5))
        count = parse_decimal(rating.get("ratingCount") or rating.get("reviewCount"))
        if value and best and count and value <= best:
            return StarRating(value * 5 / best, int(count))
    return None


def _variants(product: Node) -> Iterator[tuple[Variant, str]]:
    title = clean_text(product.get("name"))
    for each in _as_nodes(product.get("hasVariant")) or [product]:
        options = clean_text(each.get("name")).removeprefix(title).strip(" -–/")
        for offer in _as_nodes(each.get("offers")):
            priced = {**next(iter(_as_nodes(offer.get("priceSpecification"))), {}), **offer}
            barcode = next(filter(None, (clean_text(node.get(key)) for node in (offer, each) for key in _BARCODES)), "")
            if title and (price := parse_decimal(priced.get("price", priced.get("lowPrice")))):
                yield (
                    Variant(title.casefold(), title, options, "", None, price, barcode=barcode),
                    _currency_code(priced.get("priceCurrency")),
                )


def _currency_code(value: object) -> str:
    return code if re.fullmatch("[A-Z]{3}", code := clean_text(value).upper()) else ""


@dataclass(frozen=True)
class Markup:
    """The data parsed from a page. `offers` pair each variant with its currency. `links` are same-site only."""

    name: str
    currency: str
    offers: list[tuple[Variant, str]]
    shop_stars: StarRating | None
    product_stars: dict[str, StarRating]
    links: list[str]

    @classmethod
    def of(cls, url: str, body: bytes) -> Self:
        html = decode_text(body) or ""
        root = document_fromstring(f"{html}<p>".encode(errors="replace"), HTMLParser(encoding="utf-8", huge_tree=True))
        nodes: list[Node] = []
        for script in root.xpath("//script[contains(@type, 'ld+json')]/text()"):
            with suppress(ValueError, RecursionError):
                nodes += _nodes(json.loads(script, strict=False))
        products, shops = ([node for node in nodes if _has_type(node, types)] for types in (_PRODUCTS, _SHOPS))
        names = (*root.xpath("//meta[@property='og:site_name']/@content"), *(shop.get("name") for shop in shops))
        currencies = (*_SHOPIFY_CURRENCY.findall(html), *root.xpath(_META_CURRENCY))
        return cls(
            name=next(filter(None, map(clean_text, names)), ""),
            currency=next(filter(None, map(_currency_code, currencies)), ""),
            offers=[offer for product in products for offer in _variants(product)],
            shop_stars=next(filter(None, map(_stars, shops)), None),
            product_stars={clean_text(each.get("name")): stars for each in products if (stars := _stars(each))},
            links=list(dict.fromkeys(_links(url, root.xpath("//a/@href")))),
        )


def _links(url: str, targets: list[str]) -> Iterator[str]:
    for target in targets:
        with suppress(ValueError):
            link = urlsplit(urljoin(url, target.strip()))
            if link[:2] == urlsplit(url)[:2]:
                yield link._replace(query="", fragment="").geturl()
