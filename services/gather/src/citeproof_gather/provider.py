"""The interface that every search provider implements, with its request and result types."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Protocol

from citeproof_contracts.documents import Content
from citeproof_gather.filters import SourceFilter
from citeproof_models.meter import TokenUsage
from citeproof_runtime.stages.job import Job

RESULTS_PER_SEARCH = 5


@dataclass(frozen=True)
class Ask:
    """A request to a provider. `queries` holds the question first, then other wordings such as its opposite."""

    queries: tuple[str, ...]
    searches: int
    bounds: SourceFilter = SourceFilter()  # noqa: RUF009  # it is frozen


@dataclass(frozen=True)
class Citation:
    """Text that a provider says is at a URL. It counts only once it is found in the page's stored text."""

    url: str
    text: str


@dataclass(frozen=True)
class Research:
    """A provider's result. It never includes prose that the provider wrote.

    `sources` are ordered best first. Each is a whole page or a snippet, whose text is empty if only the URL is known.
    `tool_errors` describe failed searches: if there are any, finding no source does not mean that none exists.
    `notes` tell the user of anything else that was left out.
    """

    sources: tuple[Content, ...] = ()
    findings: tuple[Citation, ...] = ()
    queries: tuple[str, ...] = ()
    tool_errors: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    stop_reason: str = "completed"
    usage: TokenUsage = TokenUsage()  # noqa: RUF009  # it is frozen
    cost_usd: Decimal = Decimal(0)


class Provider(Protocol):
    async def __call__(self, job: Job, ask: Ask) -> Research:
        """Run the searches, and report those that fail in `tool_errors`.

        A RetryableError ends the stage only if this is the only provider.
        """


def parse_iso_date(stamp: str | None) -> date | None:
    try:
        return date.fromisoformat((stamp or "")[:10])
    except ValueError:
        return None
