"""Sending files."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from citeproof_client.api import Api
from citeproof_client.files import Location, is_url, list_files
from citeproof_contracts import limits
from citeproof_contracts.drafts import ReadDraft
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.library import UploadIds
from citeproof_contracts.values import storable


class SmallFile(NamedTuple):
    name: str
    identity: str
    content: bytes


class Uploads(Api):
    def upload(
        self,
        path: Path,
        collection: str | None = None,
        password: str | None = None,
        *,
        content: bytes | None = None,
        since: datetime | None = None,
    ) -> str:
        """Upload a file and return the upload's id. With no collection, only runs that name that id read it.

        `content` is the file's bytes, if they have already been read. `since` is for one of a series of files: if
        the collection has been removed since that time, it is not made again.
        """
        names = {"name": str(path), "identity": file_identity(path), "collection": collection}
        names["since"] = since.isoformat() if since else None
        received = self.request(
            "POST", "/v1/uploads", content=content or read_limited(path), params=names, headers=_headers(password)
        )
        return str(received.json()["upload_id"])

    def upload_batch(
        self,
        files: Sequence[SmallFile],
        collection: str | None = None,
        password: str | None = None,
        *,
        since: datetime | None = None,
    ) -> tuple[str, ...]:
        """Like `upload`, for up to 1,000 files of 1 MB in all. Return the uploads' ids, in order."""
        sent = [
            {"name": name, "identity": identity, "content": b64encode(content)} for name, identity, content in files
        ]
        names = {"collection": collection, "since": since and since.isoformat()}
        received = self.request("POST", "/v1/uploads/batch", {"files": sent}, params=names, headers=_headers(password))
        return UploadIds.model_validate_json(received.content).upload_ids

    def read_draft(self, path: Location, password: str | None = None, *, content: bytes | None = None) -> ReadDraft:
        """Upload a draft in any format that `add` reads. Return the `draft` and `file` of a check's input."""
        upload_id = self.upload(Path(path), password=password, content=content)
        return self.call(ReadDraft, "GET", f"/v1/readings/{upload_id}/draft")

    def upload_page(self, url: str, collection: str | None = None, *, since: datetime | None = None) -> str:
        """Like `upload`, for a URL that citeproof fetches."""
        names = {"url": url, "collection": collection, "since": since and since.isoformat()}
        return str(self.request("POST", "/v1/uploads", params=names).json()["upload_id"])

    def sources(self, locations: Iterable[Location], password: str | None = None) -> dict[str, list[str]]:
        """Upload files and folders, and return the `uploads` and `urls` fields of a run's input."""
        locations = list(locations)
        paths = [path for location in locations if not is_url(location) for path in list_files(location)]
        if len(paths) > limits.SOURCES_PER_RUN:
            message = f"a run takes at most {limits.SOURCES_PER_RUN:,} files of its own; add them to a collection"
            raise CiteproofError(Code.INPUT_TOO_LARGE, message)
        return {
            "uploads": [self.upload(path, password=password) for path in dict.fromkeys(paths)],
            "urls": [str(location) for location in locations if is_url(location)],
        }


def _headers(password: str | None) -> dict[str, str]:
    return {"Citeproof-Password": quote(storable(password))} if password else {}


def file_identity(path: Path) -> str:
    """Return a file's resolved path, which is the same however it is typed and from whichever folder."""
    return storable(str(path.resolve()))


def read_limited(path: Path, most: int = limits.DOCUMENT_BYTES) -> bytes:
    """Read a file, or raise if it is over `most` bytes."""
    try:
        with path.open("rb") as file:
            if path.stat().st_size <= most and len(content := file.read(most + 1)) <= most:
                return content
    except OSError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"{path}: {error.strerror}") from None
    raise CiteproofError(Code.INPUT_TOO_LARGE, f"{path}: is over the limit of {most // 1_000_000} MB")
