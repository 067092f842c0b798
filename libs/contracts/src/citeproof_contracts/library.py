"""Collections, and the results of uploads."""

from base64 import b64decode
from datetime import date, datetime
from typing import Annotated

from pydantic import BeforeValidator, Field, field_validator

from citeproof_contracts.documents import Added, Day
from citeproof_contracts.kinds.scope import CollectionName
from citeproof_contracts.values import ONE_LINE, STORABLE, CaseInsensitiveEnum, RequestModel, Value

MAX_FILES_PER_REQUEST = 1_000
MAX_BATCH_BYTES = 1_000_000
"""The most that the files of one batch may hold together."""
COLLECTION_GONE = "collection_gone"
"""The code of an upload whose collection was removed or renamed while it was being sent."""


class UploadResult(Value):
    """The result of reading an upload."""

    added: tuple[Added, ...] | None = Field(description="One for a file, one a row for a corpus; null until read.")


class UploadResults(Value):
    results: tuple[UploadResult, ...] = Field(description="One for each upload, in the order asked.")


class UploadIds(Value):
    upload_ids: tuple[Annotated[str, Field(pattern=r"^[^\x00,]*$")], ...] = Field(
        min_length=1, max_length=MAX_FILES_PER_REQUEST
    )


def _decoded(content: object) -> object:
    # Pydantic's own type skips what is not base64, so that plain text would be stored garbled.
    return b64decode(content, validate=True) if isinstance(content, str) else content


class BatchFile(RequestModel):
    """A small file. Its `name`, `identity` and `replace` are those of a single upload."""

    name: Annotated[str, Field(min_length=1, max_length=2_000), STORABLE]
    identity: Annotated[str, Field(max_length=2_000), STORABLE] = ""
    replace_earlier: bool | None = Field(default=None, alias="replace")
    content: Annotated[bytes, BeforeValidator(_decoded), Field(description="In base64.")]


class UploadBatch(RequestModel):
    files: tuple[BatchFile, ...] = Field(min_length=1, max_length=MAX_FILES_PER_REQUEST)

    @field_validator("files")
    @classmethod
    def _distinct(cls, files: tuple[BatchFile, ...]) -> tuple[BatchFile, ...]:
        if len({file.identity or file.name for file in files}) < len(files):
            raise ValueError("two have the same identity, so neither is the later version")
        return files


class FileVersion(Value):
    identity: str
    sha256: str = Field(description="Of the file's bytes, followed by its password if one is given.")


class FileVersions(Value):
    files: tuple[FileVersion, ...] = Field(max_length=MAX_FILES_PER_REQUEST)


class Unchanged(Value):
    files: dict[str, UploadResult] = Field(
        description="By identity: those that the collection holds with that very hash."
    )
    as_of: datetime | None = Field(default=None, description="To give as `since` when the others are uploaded.")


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
    owner_id: str | None = Field(default=None, description="The user who made it.")
    users: tuple[str, ...] | None = Field(default=None, description="If it is private: who may use it, besides admins.")


class CollectionChange(RequestModel):
    name: CollectionName


class DocumentDetails(RequestModel):
    """What a user says about a document, in place of what was read from it. An omitted field stays as it is."""

    title: Annotated[str | None, Field(min_length=1, max_length=300), ONE_LINE] = None
    published: Day = None
    entity: Annotated[str | None, Field(max_length=200, description="Whom it is about."), ONE_LINE] = None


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
    entity: str = Field(default="", description="Whom it is about, if a user has said so.")
    added_by: str | None = None


class MemberPage(Value):
    documents: tuple[Member, ...]
    next: str | None
