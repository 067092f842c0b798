"""Sources, the quotes taken from them, and a judge's reading of a quote."""

from datetime import date

from pydantic import Field

from citeproof_contracts.boxes import Box
from citeproof_contracts.documents import Form
from citeproof_contracts.values import CaseInsensitiveEnum, Value


class Reliability(CaseInsensitiveEnum):
    OFFICIAL = "official"
    PRESS = "press"
    UNKNOWN = "unknown"
    VENDOR = "vendor"
    USER_GENERATED = "user_generated"


class Source(Value):
    """A document as a run cites it. `ref` is its citation number in a report, and before that the document's id."""

    ref: str
    document_id: str
    external_id: str | None = None
    title: str = ""
    url: str | None = None
    publisher: str
    origin: str
    published: date | None = None
    reliability: Reliability = Reliability.UNKNOWN
    form: Form = Form.UPLOAD
    sha256: str = ""


class Profile(Value):
    """What a document says about itself, which its sentences and tables leave unsaid."""

    entity: str = Field(default="", description='Who "we" and "the Company" are.')
    aliases: tuple[str, ...] = Field(default=(), description="The entity's short names and ticker.")
    parts: tuple[str, ...] = Field(default=(), description="The segments that the entity reports on.")
    period_end: date | None = Field(default=None, description="The last day of the period that it reports on.")
    quarter: int | None = Field(default=None, description="Of the financial year, if it reports on a quarter.")
    fiscal_year: int | None = Field(default=None, description="What it calls the financial year of `period_end`.")
    scale: int | None = Field(default=None, description='That of most of its tables: 1000 for "in thousands".')
    day_first: bool | None = Field(default=None, description="Whether its 03/04/2025 is 3 April, if it shows that.")


class Context(Value):
    """All that the rules read around a quote, so that they can run again without the document."""

    title: str = ""
    heading: str = Field(default="", description="The nearest heading above the quote.")
    before: str = Field(default="", description="The text that ends where the quote starts.")
    after: str = Field(default="", description="The text that starts where the quote ends.")
    table: str = Field(default="", description="For a table row: the caption, unit line and header.")
    outline: tuple[str, ...] = Field(default=(), description="The headings over the quote, outermost first.")
    profile: Profile = Profile()
    abbreviations: tuple[tuple[str, str], ...] = Field(
        default=(),
        description="Those in the quote and its table's header, each with what the document says that it stands for.",
        exclude_if=lambda pairs: not pairs,
    )
    removed: bool = Field(
        default=False,
        description="The document has been removed, and with it all of this but the title.",
        exclude_if=lambda removed: not removed,
    )


class Quote(Value):
    """`document.text[start:end]`, in Unicode code points."""

    source_ref: str
    quote: str
    start: int
    end: int
    page: int | None = None
    page_label: str | None = None
    context: Context = Context()
    boxes: tuple[Box, ...] = Field(default=(), description="In a report: where a PDF shows the quote, line by line.")


class Finding(Quote):
    """A quote gathered for a question."""

    ref: str
    question_ref: str
    relevance: float = Field(description="The reranker's score for the question: a logit, higher is better.")


class Stance(CaseInsensitiveEnum):
    SUPPORTS = "SUPPORTS"
    CONTRADICTS = "CONTRADICTS"
    NEUTRAL = "NEUTRAL"


FACTS = "facts"
"""The judge of a label that comes from comparing the scopes and values of facts."""


class Label(Value):
    stance: Stance
    judge: str
    score: float


class Evidence(Quote, Label):
    """A quote with its label."""

    origin: str | None = Field(default=None, description="The origin that it counts for, in this claim.")
    void: str | None = Field(default=None, description="The rule that overruled the label, if one did.")
    joint: bool = Field(default=False, description="Whether the label is for several sources' quotes read together.")
