"""What the `collect` stage stores."""

from pydantic import Field

from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.claims import Claim
from citeproof_contracts.competitors import Competitor, MarketReport
from citeproof_contracts.evidence import Quote, Source
from citeproof_contracts.exports import Export
from citeproof_contracts.ranks import Rank
from citeproof_contracts.report import Unchecked
from citeproof_contracts.runs import Stage
from citeproof_contracts.signals import Signal
from citeproof_contracts.stages import StageResult
from citeproof_contracts.values import Value


class QuotedSignal(Value):
    """A signal, and its sentence in the stored document that code wrote for it."""

    signal: Signal
    quote: Quote


class Collected(StageResult):
    stage = Stage.COLLECT
    signals: tuple[QuotedSignal, ...] = ()
    breakdowns: tuple[Breakdown, ...] = ()
    exports: tuple[Export, ...] = ()
    competitor: Competitor | None = None
    previous_run_id: str | None = Field(default=None, description="The last X-Ray of the same shop.")
    changes_note: str = Field(default="", description="What was compared with that X-Ray, if no signal shows a change.")
    market_reports: tuple[MarketReport, ...] = ()
    markets: dict[str, str] = Field(default={}, description="For the ref of each earlier claim, its report's title.")
    earlier: tuple[Claim, ...] = Field(default=(), description="Claims of earlier reports, to be settled again.")
    ranks: tuple[Rank, ...] = ()
    domains: tuple[str, ...] = Field(default=(), description="Of a competitor, then of the store if it is known.")
    pages: tuple[str, ...] = Field(default=(), description="Ids of the documents that were fetched.")
    name: str = Field(default="", description="What a competitor calls itself.")
    sources: tuple[Source, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
