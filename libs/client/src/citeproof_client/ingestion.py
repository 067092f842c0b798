"""Adding files, folders, corpora and pages to a collection."""

import hashlib
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from threading import Event

from citeproof_client.api import path_segment
from citeproof_client.files import Location, is_url, list_files
from citeproof_client.uploads import Uploads, file_identity
from citeproof_contracts.documents import Added, Unreadable
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, collection_name
from citeproof_contracts.library import (
    COLLECTION_GONE,
    MAX_FILES_PER_REQUEST,
    FileVersion,
    FileVersions,
    Unchanged,
    UploadResult,
)
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_contracts.values import storable

Source = Path | str | Added
"""A file, a URL, or the error result for a path that names no file."""

_CONCURRENT_UPLOADS = 8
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
        held: dict[str, UploadResult] = {}
        since: datetime | None = None

        def outcome(source: Source) -> Sequence[Added]:
            if isinstance(source, Added):
                return [source]
            try:
                if isinstance(source, str):
                    return self._wait_for_reading(self.upload_page(source, collection, since=since), stopped)
                if earlier := held.get(file_identity(source)):
                    return earlier.added or ()
                return self._wait_for_reading(self.upload(source, collection, password, since=since), stopped)
            except CiteproofError as error:
                if error.code not in _PER_SOURCE_ERRORS:
                    raise
                return [_as_unreadable(source, error)]

        with ThreadPoolExecutor(_CONCURRENT_UPLOADS) as pool:
            try:
                for start in range(0, len(sources), MAX_FILES_PER_REQUEST):
                    batch = sources[start : start + MAX_FILES_PER_REQUEST]
                    known = self._unchanged([path for path in batch if isinstance(path, Path)], collection, password)
                    held, since = known.files, since or known.as_of
                    yield from pool.map(outcome, batch)
            finally:
                stopped.set()
                pool.shutdown(cancel_futures=True)

    def _unchanged(self, paths: Iterable[Path], collection: str, password: str | None) -> Unchanged:
        asked = FileVersions(files=tuple(filter(None, (_version(path, password) for path in paths))))
        return self.call(Unchanged, "POST", f"/v1/collections/{path_segment(collection)}/unchanged", asked)

    def _wait_for_reading(self, upload_id: str, stopped: Event) -> Sequence[Added]:
        while not stopped.is_set():
            if (
                added := self.call(UploadResult, "GET", f"/v1/readings/{upload_id}", wait=_POLL_SECONDS).added
            ) is not None:
                if any((each.reason or "").startswith(COLLECTION_GONE) for each in added):
                    raise CiteproofError(Code.CONFLICT, "the collection was removed or renamed while files were added")
                return added
        return ()


def _version(path: Path, password: str | None) -> FileVersion | None:
    """Return a file's identity and hash.

    Return None for a pipe, which can be read only once, and for an unreadable or oversized file, whose upload will
    report the error.
    """
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= DOCUMENT_BYTES:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256")
            digest.update(storable(password or "").encode())
            return FileVersion(identity=file_identity(path), sha256=digest.hexdigest())
    return None
