"""What every kind's input has in common, and what a run may read."""

from datetime import date
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, model_validator

from citeproof_contracts import limits
from citeproof_contracts.documents import CorpusRow
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import Stage
from citeproof_contracts.values import HAS_WORDS, ONE_LINE, RequestModel

DEFAULT_COLLECTION = "default"
_NAME_RULE = "a name is up to 100 characters, with at least one letter or digit and no slash"


def _usable_name(name: str) -> str:
    # A name is one segment of a URL's path.
    if not any(map(str.isalnum, name)) or "/" in name or "\\" in name:
        raise ValueError(_NAME_RULE)
    return name


Statement = Annotated[str, Field(max_length=limits.STATEMENT_CHARACTERS), ONE_LINE, HAS_WORDS]
CollectionName = Annotated[str, Field(max_length=100), ONE_LINE, AfterValidator(_usable_name)]
Domain = Annotated[str, Field(max_length=253, pattern=r"^[\w.-]+$"), ONE_LINE]
Url = Annotated[str, Field(max_length=2_000, pattern=r"^(?i:https?)://\S+$"), ONE_LINE]
Id = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]

StruckSources = Annotated[
    tuple[Annotated[str, Field(max_length=2_000), ONE_LINE, HAS_WORDS], ...],
    Field(max_length=100, description="Sources not to read, each by its `document_id` or its `url`."),
]


def collection_name(typed: str) -> str:
    try:
        return TypeAdapter[str](CollectionName).validate_python(typed)
    except ValidationError:
        raise CiteproofError(Code.INVALID_INPUT, f"collection: {_NAME_RULE}") from None


class Input(RequestModel):
    """A kind of run: its name, the stages that it needs, and the fields of its request."""

    kind: ClassVar[str]
    stages: ClassVar[tuple[Stage, ...]]
    own_text: ClassVar[str] = "documents"
    """The field in which a request of this kind brings its text."""

    collection: CollectionName | None = Field(default=None, description=f"Default: `{DEFAULT_COLLECTION}`.")
    documents: tuple[CorpusRow, ...] | None = Field(default=None, description="If given, no collection is read.")
    uploads: tuple[Id, ...] = Field(default=(), max_length=limits.SOURCES_PER_RUN)
    urls: tuple[Url, ...] = Field(default=(), max_length=limits.SOURCES_PER_RUN)
    web: bool = False
    allowed_domains: tuple[Domain, ...] = Field(default=(), max_length=100)
    blocked_domains: tuple[Domain, ...] = Field(default=(), max_length=100)
    published_after: date | None = None
    published_before: date | None = None
    min_sources: int | None = Field(default=None, ge=1, le=10, description="Default: 2 with `web`, else 1.")
    without: StruckSources = ()
    recheck_of: Id | None = Field(default=None, description="An earlier run. The report says what has changed since.")

    @model_validator(mode="after")
    def _window_holds_a_day(self) -> Self:
        if (self.published_after or date.min) > (self.published_before or date.max):
            raise ValueError("`published_after` is later than `published_before`")
        return self

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def needs_documents(self) -> bool:
        """Whether the run is pointless without a collection or documents of its own."""
        return not (self.web or self.urls)

    @property
    def earlier_runs(self) -> dict[str, str]:
        """The ids of the runs that this one continues, by the field that names each."""
        return {"recheck_of": self.recheck_of} if self.recheck_of else {}

    @property
    def reads_pages(self) -> bool:
        """Whether the run fetches pages, which may have changed since the same request last ran."""
        return bool(self.web or self.urls)

    @property
    def origins_needed(self) -> int:
        return self.min_sources or (2 if self.web else 1)

    def detach_documents(self) -> tuple[Self, tuple[CorpusRow, ...] | None]:
        """Return the input without its inline documents, and those documents, which are stored separately."""
        return self.replace(documents=None), self.documents
