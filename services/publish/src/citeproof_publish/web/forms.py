"""The forms that start a run. Each field is named after a field of that kind's input."""

from dataclasses import dataclass
from typing import Literal

from citeproof_contracts.exports import ExportKind

Widget = Literal["statement", "draft", "passages", "line", "list", "switch", "export", "file"]


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    widget: Widget = "line"
    example: str = ""
    required: bool = False


@dataclass(frozen=True)
class RunForm:
    tab: str
    kind: str
    heading: str
    lead: str
    button: str
    fields: tuple[Field, ...]
    reads_documents: bool = True


_CURRENCY = Field("currency", "Currency of your prices", example="If empty, that of your orders")

FORMS = {
    "ask": RunForm(
        "Ask",
        "brief",
        "Ask your sources",
        "Every sentence of the answer traces to an exact quote. If the sources do not say, neither does the answer.",
        "Ask",
        (Field("question", "Question", "statement", "How did revenue change last year, and why?", required=True),),
    ),
    "check": RunForm(
        "Check a claim",
        "check",
        "Check a claim",
        "See the quotes for it and against it, and a verdict that code works out from them.",
        "Check",
        (Field("claim", "Claim", "statement", "Revenue grew by 12% in 2025.", required=True),),
    ),
    "draft": RunForm(
        "Check a draft",
        "check",
        "Check a draft",
        "Each factual sentence gets its own verdict, and is coloured where it stands.",
        "Check the draft",
        (
            Field("file", "Open a file to check", "file"),
            Field("draft", "Draft", "draft", "Or paste an article, a memo, or another tool's report.", required=True),
            Field("cited", "Check it against the pages that it links", "switch"),
        ),
    ),
    "ground": RunForm(
        "Ground",
        "ground",
        "Ground a sentence",
        "Would the guard keep this sentence, given only these passages?",
        "Ground",
        (
            Field("sentence", "Sentence", "statement", "The ferry runs daily.", required=True),
            Field("passages", "Passages", "passages", "Put a line of --- between two passages.", required=True),
        ),
        reads_documents=False,
    ),
    "industry": RunForm(
        "Industry",
        "industry",
        "Report on a market",
        "Size, growth, competitors and more. Figures that disagree are shown side by side.",
        "Research",
        (
            Field("topic", "Topic", example="Electric bicycles", required=True),
            Field("region", "Region", example="Europe"),
        ),
    ),
    "xray": RunForm(
        "X-Ray",
        "xray",
        "X-Ray a competitor",
        "Its range, prices and reputation are measured, and set against your own store.",
        "X-Ray",
        (
            Field("url", "Competitor's address", example="https://rival.example", required=True),
            Field("store_url", "Your store's address", example="If empty, your latest exports"),
            Field("name", "Competitor's name"),
            Field("keywords", "Searches to rank", "list", "trail shoes, running socks"),
            Field(ExportKind.PRODUCTS, "Your products", "export"),
            Field(ExportKind.REVIEWS, "Your reviews", "export"),
            _CURRENCY,
        ),
    ),
    "swot": RunForm(
        "SWOT",
        "swot",
        "Build a SWOT",
        "From your store's CSV exports and your earlier market reports. Personal columns are dropped on receipt.",
        "Build",
        (Field("store", "Store's name"), *(Field(kind, kind.capitalize(), "export") for kind in ExportKind), _CURRENCY),
        reads_documents=False,
    ),
}
