"""What every search provider is asked, and the one shape of its answer."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Protocol

from citeproof_contracts.documents import Content
from citeproof_gather.web.bounds import Bounds
from citeproof_models.meter import Usage
from citeproof_runtime.stages.job import Job

RESULTS_A_SEARCH = 5


@dataclass(frozen=True)
class Ask:
    """`queries` holds the question first, then other wordings such as its opposite."""

    queries: tuple[str, ...]
    searches: int
    bounds: Bounds = Bounds()  # noqa: RUF009  # it is frozen


@dataclass(frozen=True)
class Citation:
    """Words that a provider says stand at a URL. They count only once they are found in its stored text."""

    url: str
    text: str


@dataclass(frozen=True)
class Research:
    """A provider's own prose has no place here.

    `sources` stand best first. Each is a whole page, or a snippet, whose text is empty if only the URL is known.
    `tool_errors` are searches that were lost: with any of them, no source does not mean that there is none.
    """

    sources: tuple[Content, ...] = ()
    findings: tuple[Citation, ...] = ()
    queries: tuple[str, ...] = ()
    tool_errors: tuple[str, ...] = ()
    stop_reason: str = "completed"
    usage: Usage = Usage()  # noqa: RUF009  # it is frozen
    cost_usd: Decimal = Decimal(0)


class Provider(Protocol):
    async def __call__(self, job: Job, ask: Ask) -> Research:
        """A lost search goes in `tool_errors`. A RetryableError ends the stage only if the provider is alone."""


def day_of(stamp: str | None) -> date | None:
    try:
        return date.fromisoformat((stamp or "")[:10])
    except ValueError:
        return None
