"""A paid call, its reply, and the errors that it can raise."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from hashlib import sha256
from json import dumps

from citeproof_models.prices import TokenUsage
from citeproof_runtime.failures import RetryableError, SoftError


class LimitError(SoftError):
    """The call would exceed one of the run's limits. The message is the reason shown in its partial report."""


class OutOfMoneyError(LimitError):
    """The account with the provider is out of credit. The run sends that provider no more calls."""

    def __init__(self, reason: str = "the provider's account is out of money") -> None:
        super().__init__(reason)


class PromptTooLongError(SoftError):
    """The model could not take the whole prompt. A shorter one may succeed."""

    def __init__(self, reason: str = "the text is too long for the model") -> None:
        super().__init__(reason)


class ClosedDomainsError(SoftError):
    """Claude refused a search because some of its allowed domains shut out Anthropic's crawler."""

    def __init__(self, domains: frozenset[str]) -> None:
        super().__init__("an allowed domain blocks its crawler")
        self.domains = domains


class UnknownOutcomeError(RetryableError):
    """The call was sent but no complete reply came, so it may have been billed."""


class ProviderUnreachableError(RetryableError):
    """The call never reached the provider."""


class ProviderUnavailableError(SoftError):
    """Every attempt failed. The run goes on to a partial report with what it has already paid for."""


def digest(*parts: object) -> str:
    return sha256(dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


@dataclass(frozen=True)
class Call:
    """A request to a paid provider.

    Within a run, calls with the same provider, purpose and request count as one. `searches` is the most web searches
    that the call can make.
    """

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
    """A response that the provider billed for, whether or not it can be parsed."""

    body: str
    cost_usd: Decimal
    usage: TokenUsage = field(default_factory=TokenUsage)
    model: str | None = None
