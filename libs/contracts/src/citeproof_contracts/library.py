"""Collections, and the results of uploads."""

from datetime import date

from pydantic import Field

from citeproof_contracts.documents import Added
from citeproof_contracts.kinds.scope import CollectionName
from citeproof_contracts.values import CaseInsensitiveEnum, RequestModel, Value

MAX_FILES_PER_REQUEST = 1_000


class UploadResult(Value):
    """The result of reading an upload."""

    added: tuple[Added, ...] | None = Field(description="One for a file, one a row for a corpus; null until read.")


class FileVersion(Value):
    identity: str
    sha256: str = Field(description="Of the file's bytes, followed by its password if one is given.")


class FileVersions(Value):
    files: tuple[FileVersion, ...] = Field(max_length=MAX_FILES_PER_REQUEST)


class Unchanged(Value):
    files: dict[str, UploadResult] = Field(
        description="By identity: those that the collection holds with that very hash."
    )


class Embedding(CaseInsensitiveEnum):
    PENDING = "pending"
    COMPLETE = "complete"
    FAILED = "failed"
    OFF = "off"


class Collection(Value):
    name: str
    version: int
    size: int = Field(description="Its documents.")
    sections: int
    embedded: int = Field(description="The sections that have an embedding.")
    embedding: Embedding
    embedding_error: str | None = None


class CollectionChange(RequestModel):
    name: CollectionName


class Collections(Value):
    collections: tuple[Collection, ...]


class Member(Value):
    """A document of a collection."""

    document_id: str
    external_id: str | None
    title: str
    url: str | None
    published: date | None
    pages: int | None


class MemberPage(Value):
    documents: tuple[Member, ...]
    next: str | None
