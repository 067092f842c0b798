"""Adding files, folders, corpora and pages to a collection."""

import hashlib
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from threading import Event
from typing import NamedTuple

from citeproof_client.api import path_segment
from citeproof_client.files import Location, is_url, list_files
from citeproof_client.uploads import SmallFile, Uploads, file_identity, read_limited
from citeproof_contracts.documents import Added, Unreadable
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, collection_name
from citeproof_contracts.library import (
    COLLECTION_GONE,
    MAX_BATCH_BYTES,
    MAX_FILES_PER_REQUEST,
    Unchanged,
    UploadResults,
)
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_contracts.values import storable

Source = Path | str | Added
"""A file, a URL, or the error result for a path that names no file."""

_Versions = Mapping[Path, "_Version | None"]

_CONCURRENT_UPLOADS = 8
# A larger file takes longer to read than to send alone, and alone it can be read beside others.
_SMALL_FILE_BYTES = 64_000
_FILES_A_BATCH = 500
# Short, because a caller that stops early waits for the polls in flight.
_POLL_SECONDS = 2
_PER_SOURCE_ERRORS = (Code.INVALID_INPUT, Code.INPUT_TOO_LARGE)


def resolve_sources(locations: Iterable[Location]) -> list[Source]:
    """Expand folders and return each file and URL once, in the order given."""
    found: dict[str, Source] = {}
    for location in locations:
        if is_url(location):
            found[str(location)] = str(location)
            continue
        try:
            for path in list_files(location):
                found.setdefault(file_identity(path), path)
        except CiteproofError as error:
            found[str(location)] = _as_unreadable(location, error)
    return list(found.values())


def _as_unreadable(location: Location, error: CiteproofError) -> Added:
    detail = storable(error.message.removeprefix(f"{location}: "))
    return Unreadable(external_id=storable(str(location)), code=error.code, detail=detail).added


class Ingestion(Uploads):
    def add(
        self, *locations: Location, collection: str = DEFAULT_COLLECTION, password: str | None = None
    ) -> list[Added]:
        """Add files, folders and URLs to a collection.

        Return the outcome for each file, page and corpus row. One that cannot be read does not stop the rest.
        """
        return [
            added for outcome in self.add_each(resolve_sources(locations), collection, password) for added in outcome
        ]

    def add_each(
        self, sources: Sequence[Source], collection: str = DEFAULT_COLLECTION, password: str | None = None
    ) -> Generator[Sequence[Added], None, None]:
        """Add the sources and yield each one's outcome, in order. Unchanged files are not uploaded again.

        If the collection is removed or renamed meanwhile, raise `conflict`.
        """
        collection, stopped = collection_name(collection), Event()
        since: datetime | None = None
        with ThreadPoolExecutor(_CONCURRENT_UPLOADS) as pool:
            try:
                for start in range(0, len(sources), MAX_FILES_PER_REQUEST):
                    page = sources[start : start + MAX_FILES_PER_REQUEST]
                    versions = {path: _version(path, password) for path in page if isinstance(path, Path)}
                    known = self._unchanged(filter(None, versions.values()), collection)
                    since = since or known.as_of
                    sender = _Sender(self, collection, password, since, stopped)
                    outcomes = {
                        path: known.files[version.identity].added or ()
                        for path, version in versions.items()
                        if version and version.identity in known.files
                    }
                    pending = {
                        source: future
                        for batch in _batches((each for each in page if each not in outcomes), versions)
                        for future in [pool.submit(sender.send, batch, versions)]
                        for source in batch
                    }
                    yield from (outcomes[each] if each in outcomes else pending[each].result()[each] for each in page)
            finally:
                stopped.set()
                pool.shutdown(cancel_futures=True)

    def _unchanged(self, versions: Iterable["_Version"], collection: str) -> Unchanged:
        asked = {"files": [{"identity": each.identity, "sha256": each.sha256} for each in versions]}
        return self.call(Unchanged, "POST", f"/v1/collections/{path_segment(collection)}/unchanged", asked)


class _Version(NamedTuple):
    identity: str
    sha256: str
    size: int


@dataclass(frozen=True)
class _Sender:
    """Sends sources to one collection, and waits until they are read or `stopped` is set."""

    api: Uploads
    collection: str
    password: str | None
    since: datetime | None
    stopped: Event

    def send(self, batch: Sequence[Source], versions: _Versions) -> dict[Source, Sequence[Added]]:
        if len(batch) > 1:
            try:
                files = [
                    SmallFile(str(path), version.identity, read_limited(path, _SMALL_FILE_BYTES))
                    for path in batch
                    if isinstance(path, Path) and (version := versions[path])
                ]
                upload_ids = self.api.upload_batch(files, self.collection, self.password, since=self.since)
                return dict(zip(batch, self._readings(upload_ids), strict=True))
            except CiteproofError as error:
                # Sending them singly shows which is at fault, and adds as many as the quota has room for.
                if error.code not in (*_PER_SOURCE_ERRORS, Code.STORAGE_QUOTA_EXHAUSTED):
                    raise
        return {source: self._send_one(source) for source in batch if not self.stopped.is_set()}

    def _send_one(self, source: Source) -> Sequence[Added]:
        if isinstance(source, Added):
            return [source]
        try:
            if isinstance(source, str):
                upload_id = self.api.upload_page(source, self.collection, since=self.since)
            else:
                upload_id = self.api.upload(source, self.collection, self.password, since=self.since)
            return self._readings([upload_id])[0]
        except CiteproofError as error:
            if error.code not in _PER_SOURCE_ERRORS:
                raise
            return [_as_unreadable(source, error)]

    def _readings(self, upload_ids: Sequence[str]) -> list[Sequence[Added]]:
        asked = {"upload_ids": upload_ids}
        while not self.stopped.is_set():
            results = self.api.call(UploadResults, "POST", "/v1/readings/batch", asked, wait=_POLL_SECONDS).results
            read: list[Sequence[Added]] = [each.added for each in results if each.added is not None]
            if any((each.reason or "").startswith(COLLECTION_GONE) for added in read for each in added):
                raise CiteproofError(Code.CONFLICT, "the collection was removed or renamed while files were added")
            if len(read) == len(upload_ids):
                return read
        return [()] * len(upload_ids)


def _batches(sources: Iterable[Source], versions: _Versions) -> list[list[Source]]:
    """Group small files, so that they share a request and a commit. Any other source is a batch of its own."""
    batches: list[list[Source]] = []
    small: list[Source] = []
    room = 0
    for source in sources:
        version = versions[source] if isinstance(source, Path) else None
        if not version or version.size > _SMALL_FILE_BYTES:
            batches.append([source])
            continue
        if version.size >= room or len(small) == _FILES_A_BATCH:
            batches.append(small := [])
            room = MAX_BATCH_BYTES
        small.append(source)
        room -= version.size
    return batches


def _version(path: Path, password: str | None) -> _Version | None:
    """Return a file's identity, hash and size.

    Return None for a pipe, which can be read only once, and for an unreadable or oversized file, whose upload will
    report the error.
    """
    with suppress(OSError):
        if path.is_file() and (size := path.stat().st_size) <= DOCUMENT_BYTES:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256")
            digest.update(storable(password or "").encode())
            return _Version(file_identity(path), digest.hexdigest(), size)
    return None
