"""Build a document's source record: its canonical URL, publisher and reliability."""

import ipaddress
from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit

from publicsuffixlist import PublicSuffixList

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Reliability, Source
from citeproof_judgement.reliability import reliability_of

_TRACKING_PREFIXES = ("utm_", "mc_", "pk_", "mtm_", "_hs", "hsa_", "oly_", "vero_")
_TRACKING_NAMES = """
    gclid gclsrc dclid gbraid wbraid gad_source fbclid msclkid yclid twclid ttclid igshid li_fat_id srsltid mkt_tok
    _ga _gl ref_src ref_url cmpid ocid smid ncid s_cid spm guccounter
"""
_TRACKING = frozenset(_TRACKING_NAMES.split())
_DEFAULT_PORTS = {"http": 80, "https": 443}


def canonical_url(url: str) -> str:
    """Normalise a URL.

    Lower-case the host, sort the query, and drop `www.`, credentials, the fragment, tracking parameters and any
    trailing slash.
    """
    try:
        parts = urlsplit(url.strip())
        host, port = _host_of(url), parts.port
    except ValueError:
        return url.strip()
    if not parts.netloc:
        return url.strip()
    host = f"[{host}]" if ":" in host else host
    address = host if port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f"{host}:{port}"
    pairs = parse_qsl(parts.query, keep_blank_values=True, errors="surrogateescape")
    query = sorted(pair for pair in pairs if not _is_tracking_parameter(pair[0].lower()))
    return urlunsplit((parts.scheme, address, parts.path.rstrip("/"), urlencode(query, errors="surrogateescape"), ""))


def _is_tracking_parameter(parameter: str) -> bool:
    return parameter in _TRACKING or parameter.startswith(_TRACKING_PREFIXES)


def _host_of(url: str) -> str:
    """Return the URL's host without `www.`. The scheme may be missing, as people often leave it out."""
    try:
        host = (urlsplit(url.strip() if "//" in url else f"//{url.strip()}").hostname or "").rstrip(".")
    except ValueError:
        return ""
    return host.removeprefix("www.") if host.count(".") > 1 else host


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()


def registrable_domain(host: str) -> str | None:
    """Return the host's registrable domain by the Public Suffix List, private section included."""
    domain: str | None = _suffixes().privatesuffix(host)
    return domain


def publisher_of(url: str) -> str | None:
    host = _host_of(url)
    try:
        return str(ipaddress.ip_address(host))
    except ValueError:
        pass
    try:
        # Both spellings of an international name are one publisher.
        host = host.encode("idna").decode()
    except UnicodeError:
        return host or None
    return registrable_domain(host) or host or None


def source_of(document: Document, overrides: Mapping[str, Reliability] = MappingProxyType({})) -> Source:
    """Build the source for a document. A document with no URL is its own publisher.

    `overrides` maps a domain, including its subdomains, to a reliability.
    """
    publisher = publisher_of(document.url or "") or f"document:{document.id}"
    return Source(
        ref=document.id,
        document_id=document.id,
        external_id=document.external_id,
        title=document.title,
        url=canonical_url(document.url) if document.url else None,
        publisher=publisher,
        origin=publisher,
        published=document.published,
        reliability=reliability_of(_host_of(document.url or ""), overrides),
        form=document.form,
        sha256=document.sha256,
    )


def source_name(source: Source) -> str:
    """Return the name that a report's sentences use for the source."""
    return source.publisher if source.url else source.title or source.external_id or "an uploaded document"
