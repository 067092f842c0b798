"""The published, immutable result of a run."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic import Field

from citeproof_contracts.answers import AnswerTable, ShortAnswer
from citeproof_contracts.breakdowns import Breakdown
from citeproof_contracts.claims import Claim, Flag, Verdict
from citeproof_contracts.competitors import Competitor, MarketReport
from citeproof_contracts.errors import Failure
from citeproof_contracts.evidence import Source
from citeproof_contracts.exports import Export
from citeproof_contracts.items import Item, Strategy
from citeproof_contracts.ranks import Rank, Visibility
from citeproof_contracts.ratings import Rating
from citeproof_contracts.runs import Depth, ModelSetup, Status
from citeproof_contracts.signals import Signal
from citeproof_contracts.values import CaseInsensitiveEnum, Money, Value

SCHEMA_VERSION = 1


class Author(CaseInsensitiveEnum):
    """Who wrote a sentence. This decides which checks the guard applies to it."""

    MODEL = "model"
    SOURCE = "source"
    REQUESTER = "requester"
    CODE = "code"


FACTUAL = (Author.MODEL, Author.SOURCE)
"""The authors whose sentences the report itself asserts."""


class Correction(Value):
    """A contradicted sentence with the smallest change that makes it supported."""

    text: str
    claim_refs: tuple[str, ...] = Field(description="The claims whose `replacements` were made.")


class Sentence(Value):
    """Plain text with no markers: whatever shows it writes those from `claim_refs`."""

    text: str
    claim_refs: tuple[str, ...] = ()
    author: Author = Author.MODEL
    flags: tuple[Flag, ...] = ()
    verdict: Verdict | None = Field(default=None, description="For a sentence that the requester asked to check.")
    start: int | None = Field(default=None, description="For a sentence of a checked draft: its offsets there.")
    end: int | None = None
    correction: Correction | None = None


class Section(Value):
    key: str
    sentences: tuple[Sentence, ...]


class Retrieved(Value):
    """A section of a document that the run read."""

    document_id: str
    external_id: str | None = None
    title: str = ""
    start: int
    end: int
    score: float


class Coverage(Value):
    cited_share: float = Field(default=1.0, description="Of the writer's factual sentences, the share that stayed.")
    removed: int = 0


class Removed(Value):
    reason: str
    text: str | None = Field(default=None, description="Given only on explicit request.", exclude_if=lambda t: not t)


class Unchecked(Value):
    what: str
    reason: str
    fault: bool = Field(default=True, description="Work was lost, so the report is partial; false for a mere note.")


class Body(Value):
    """The content of a report, without the run's metadata."""

    verdict: Verdict | None = None
    answered: bool | None = None
    short_answer: ShortAnswer | None = Field(default=None, description="Of a brief whose question has one.")
    answer_table: AnswerTable | None = Field(default=None, description="Of a brief that compares or gives a series.")
    sections: tuple[Section, ...] = ()
    claims: tuple[Claim, ...] = ()
    sources: tuple[Source, ...] = ()
    coverage: Coverage = Coverage()
    removed: tuple[Removed, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    signals: tuple[Signal, ...] = Field(default=(), description="The measured figures, each stated by a claim.")
    items: tuple[Item, ...] = Field(default=(), description="Of a SWOT. Each is also a sentence of a section.")
    strategies: tuple[Strategy, ...] = ()
    ratings: tuple[Rating, ...] = Field(default=(), description="Of an X-Ray. Each is also a sentence of a section.")
    ranks: tuple[Rank, ...] = Field(default=(), description="Show an estimated one only with that label.")
    visibility: tuple[Visibility, ...] = Field(default=(), description="From measured ranks, the most visible first.")
    breakdowns: tuple[Breakdown, ...] = Field(default=(), description="The rows behind the signals.")
    exports: tuple[Export, ...] = Field(default=(), description="The store's files that were read.")
    competitor: Competitor | None = Field(default=None, description="Of an X-Ray: the shop and its catalogue.")
    market_reports: tuple[MarketReport, ...] = Field(default=(), description="Of a SWOT: used, or left out and why.")


class SourceFate(CaseInsensitiveEnum):
    REPLACED = "replaced"
    REMOVED = "removed"


class ChangedSource(Value):
    """A source that is no longer in the collection that the run read."""

    source_ref: str
    change: SourceFate
    replaced_by: str | None = Field(default=None, description="The id of the document that took its place.")
    readable: bool = Field(default=False, description="Its text is still stored.")


class Report(Body):
    schema_version: int = SCHEMA_VERSION
    run_id: str | None
    kind: str
    status: Status
    error: Failure | None = None
    title: str = Field(default="", description="The claim, question or topic.")
    depth: Depth = Depth.STANDARD
    input: dict[str, Any] = {}  # noqa: RUF012  # pydantic copies defaults
    created_at: datetime | None = None
    cost_usd: Money = Decimal(0)
    setup: ModelSetup = ModelSetup()
    rules_version: str = ""
    retrieval: str | None = Field(default=None, description="How sections were found: `keyword` or `hybrid`.")
    retrieved: tuple[Retrieved, ...] = ()
    previous_run_id: str | None = Field(
        default=None, description="The report that the `changes` section looks back to."
    )
    changed_sources: tuple[ChangedSource, ...] = Field(
        default=(), description="As of the moment that the report is read. It is not stored, and not in a bundle."
    )
    reused: bool = Field(
        default=False,
        description="Set by a client: the same request had already made this run, so no new one was started.",
        exclude_if=lambda reused: not reused,
    )
