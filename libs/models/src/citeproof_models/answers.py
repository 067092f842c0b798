"""Provider-neutral types for a hosted model's answer. Nothing here is evidence until it is found in stored text."""

from decimal import Decimal

from pydantic import Field

from citeproof_contracts.values import Money, Value
from citeproof_models.prices import TokenUsage


class PromptPassage(Value):
    """A text given to the model to answer from and cite."""

    title: str = ""
    text: str


class Citation(Value):
    """A citation of one of the caller's passages, or of a URL. Offsets are into that passage or fetched page."""

    cited_text: str
    passage: int | None = None
    url: str | None = None
    title: str = ""
    start: int | None = None
    end: int | None = None
    truncated: bool = Field(default=False, description="The source's sentence goes on after `cited_text`.")


class AnswerBlock(Value):
    """A stretch of the model's own words, with its citations. A sentence may span several blocks."""

    text: str
    citations: tuple[Citation, ...] = ()


class Answer(Value):
    blocks: tuple[AnswerBlock, ...] = ()
    stop_reason: str = "end_turn"
    cut_short: str | None = Field(default=None, description="Why the model did not finish, fit for `unchecked`.")
    passages_left_out: int = Field(default=0, description="How many of the last passages did not fit the model.")
    usage: TokenUsage = Field(default_factory=TokenUsage)
    cost_usd: Money = Decimal(0)

    @property
    def text(self) -> str:
        return "".join(block.text for block in self.blocks)


class SearchHit(Value):
    url: str
    title: str = ""
    page_age: str | None = None


class FetchedPage(Value):
    """A page as the provider fetched it, perhaps long ago. A PDF comes with no text."""

    url: str
    title: str = ""
    text: str = ""
    retrieved_at: str | None = None


class ToolError(Value):
    tool: str
    code: str
    target: str = Field(default="", description="The query or URL that failed.")


class ResearchAnswer(Answer):
    """An answer, with the searches and fetches that the model made for it."""

    queries: tuple[str, ...] = ()
    hits: tuple[SearchHit, ...] = ()
    pages: tuple[FetchedPage, ...] = ()
    tool_errors: tuple[ToolError, ...] = ()
    closed_domains: tuple[str, ...] = Field(default=(), description="Allowed domains that block the model's crawler.")
