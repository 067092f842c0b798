"""The public-address check, for every URL that a tenant or a web page chooses.

A caller connects to `Destination.addresses` and never resolves the name again: a second answer could differ.
"""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Annotated, Literal
from urllib.parse import urlsplit, urlunsplit

from pydantic import BeforeValidator, Field, field_validator
from pydantic_settings import NoDecode

from citeproof_runtime.settings import EnvironmentSettings

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[Sequence[str]]]
AddressErrorCode = Literal["invalid_url", "unknown_host", "private_address"]

COMMA_LIST = BeforeValidator(lambda raw: raw.replace(",", " ").split() if isinstance(raw, str) else raw)

_PORTS = {"http": 80, "https": 443}
_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not public, though some versions of Python call them global. The single address is Azure's host agent.
_SPECIAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16", "3fff::/20"))
)


class NetworkSettings(EnvironmentSettings):
    """The setting that confines outgoing requests to this machine."""

    loopback_only: bool = Field(
        default=False, description="Refuse any model server, search provider or page on another machine, as tests do."
    )

    def forbids(self, url: str) -> bool:
        """Return whether the URL is refused. Only the URL is read, since a DNS look-up would leave the machine."""
        host = urlsplit(url).hostname or ""
        return (
            self.loopback_only
            and host != "localhost"
            and not ((address := _parse_ip_literal(host)) and address.is_loopback)
        )


class AddressSettings(NetworkSettings):
    intranet_hosts: Annotated[tuple[str, ...], NoDecode, COMMA_LIST] = Field(
        default=(),
        description="Hosts that every tenant may reach though they are not public: `host` or `host:port`, with commas.",
    )

    @field_validator("intranet_hosts")
    @classmethod
    def _are_hosts(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        for entry in entries:
            if "/" in entry:
                raise ValueError("takes hosts, not URLs or networks")
            _parse_host_entry(entry)
        return entries


class AddressError(Exception):
    def __init__(self, code: AddressErrorCode, detail: str) -> None:
        super().__init__(f"{code}: {detail}")
        self.code = code
        self.detail = detail


@dataclass(frozen=True)
class Destination:
    """A URL that passed the check. `host` is the name for TLS, and `authority` the Host header."""

    scheme: str
    host: str
    port: int
    target: str
    addresses: tuple[Address, ...]

    @property
    def authority(self) -> str:
        return _bracketed(self.host) + ("" if self.port == _PORTS[self.scheme] else f":{self.port}")

    def url_at(self, address: Address) -> str:
        return f"{self.scheme}://{_bracketed(str(address))}:{self.port}{self.target}"


async def system_resolver(host: str) -> list[str]:
    answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(answer[4][0]) for answer in answers]


class AddressChecker:
    """Resolves URLs, and refuses hosts that are neither public nor listed as intranet hosts."""

    def __init__(self, intranet_hosts: Sequence[str] = (), resolve: Resolver = system_resolver) -> None:
        self._intranet = frozenset(map(_parse_host_entry, intranet_hosts))
        self._resolve = resolve

    async def vet(self, url: str) -> Destination:
        """Resolve a URL. Raise AddressError unless it is http(s) and every address of its host is public."""
        try:
            parts = urlsplit(url)
            if parts.scheme not in _PORTS:
                raise ValueError("only http and https URLs are supported")
            if "@" in parts.netloc:
                raise ValueError("a URL may not hold a user name or password")
            host, port = _normalize_host(parts.hostname or ""), parts.port or _PORTS[parts.scheme]
        except ValueError as error:
            raise AddressError("invalid_url", str(error)) from error
        addresses = await self._addresses_of(host)
        if self._intranet.isdisjoint({(host, None), (host, port)}) and not all(map(is_public, addresses)):
            raise AddressError(
                "private_address", f"{host} is not public; an operator can list it in CITEPROOF_INTRANET_HOSTS"
            )
        return Destination(
            parts.scheme, host, port, urlunsplit(("", "", parts.path or "/", parts.query, "")), addresses
        )

    async def _addresses_of(self, host: str) -> tuple[Address, ...]:
        if literal := _parse_ip_literal(host):
            return (literal,)
        answers: Sequence[str] = ()
        with suppress(OSError):
            answers = await self._resolve(host)
        if not answers:
            raise AddressError("unknown_host", f"no address was found for {host}")
        return tuple(dict.fromkeys(map(ip_address, answers)))


def is_public(address: Address) -> bool:
    """Return whether an address is public. An IPv6 address that embeds an IPv4 one is judged by that."""
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST or address.scope_id:
            return False
    return address.is_global and not address.is_multicast and not any(address in network for network in _SPECIAL)


def _parse_ip_literal(host: str) -> Address | None:
    with suppress(ValueError):
        return ip_address(host)
    # As C libraries read them: 2130706433, 0x7f.1 and 0177.0.0.1 are all one address.
    with suppress(OSError):
        return IPv4Address(socket.inet_aton(host))
    return None


def _normalize_host(host: str) -> str:
    """Normalize a host: ASCII, lower case, no final dot, an IP address in its usual form."""
    if ":" in host:
        return str(IPv6Address(host))
    name = host.encode("idna").decode().lower().removesuffix(".")
    if not _NAME.fullmatch(name):
        raise ValueError("it has no valid host")
    return str(_parse_ip_literal(name) or name)


def _parse_host_entry(entry: str) -> tuple[str, int | None]:
    parts = urlsplit(f"//[{entry}]" if entry.count(":") > 1 and "[" not in entry else f"//{entry}")
    return _normalize_host(parts.hostname or ""), parts.port


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
