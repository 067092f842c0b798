"""A paid call, its reply, and the ways in which money stops it."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from hashlib import sha256
from json import dumps

from citeproof_runtime.failures import RetryableError, SoftError
from citeproof_runtime.prices import Usage


class LimitError(SoftError):
    """The run may not pay for this call. The message is the reason that its partial report gives."""


class OutOfMoneyError(LimitError):
    """The provider says that the money is gone. The run sends it nothing more."""

    def __init__(self, reason: str = "the provider's account is out of money") -> None:
        super().__init__(reason)


class UnknownOutcomeError(RetryableError):
    """The call was sent and no whole reply came, so it may have been billed."""


class UnreachedError(RetryableError):
    """The provider did not take the call."""


class UnavailableError(SoftError):
    """Every attempt failed. What the run has already paid for is still worth a partial report."""


def digest(*parts: object) -> str:
    return sha256(dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


@dataclass(frozen=True)
class Call:
    """Within a run, two calls with one provider, purpose and request are one call. `searches` is the most it makes."""

    provider: str
    purpose: str
    request: object
    estimate_usd: Decimal
    searches: int = 0
    model: str | None = None

    @cached_property
    def key(self) -> str:
        return digest(self.provider, self.purpose, self.request)


@dataclass(frozen=True)
class Reply:
    """Whatever the provider billed for, readable or not."""

    body: str
    cost_usd: Decimal
    usage: Usage = field(default_factory=Usage)
    model: str | None = None
