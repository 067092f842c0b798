"""Adding files, folders, corpora and pages to a collection."""

import hashlib
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event

from citeproof_client.api import segment
from citeproof_client.files import Location, files_at, is_url
from citeproof_client.uploads import Uploads, identity_of
from citeproof_contracts.documents import Added, Unreadable
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.scope import DEFAULT_COLLECTION, collection_name
from citeproof_contracts.library import MOST_FILES_ASKED, FileVersion, FileVersions, Reading, Unchanged
from citeproof_contracts.limits import DOCUMENT_BYTES
from citeproof_contracts.values import storable

Source = Path | str | Added
"""A file, a URL, or the error result for a path that names no file."""

_AT_ONCE = 8
# Short, because a caller that stops early waits for the polls in flight.
_POLL_SECONDS = 2
_OWN_FAULTS = (Code.INVALID_INPUT, Code.INPUT_TOO_LARGE)


def sources_at(locations: Iterable[Location]) -> list[Source]:
    """Expand folders and return each file and URL once, in the order given."""
    found: dict[str, Source] = {}
    for location in locations:
        if is_url(location):
            found[str(location)] = str(location)
            continue
        try:
            for path in files_at(location):
                found.setdefault(identity_of(path), path)
        except CiteproofError as error:
            found[str(location)] = _refused(location, error)
    return list(found.values())


def _refused(location: Location, error: CiteproofError) -> Added:
    detail = storable(error.message.removeprefix(f"{location}: "))
    return Unreadable(external_id=storable(str(location)), code=error.code, detail=detail).added


class Adding(Uploads):
    def add(
        self, *locations: Location, collection: str = DEFAULT_COLLECTION, password: str | None = None
    ) -> list[Added]:
        """Add files, folders and URLs to a collection.

        Return the outcome for each file, page and corpus row. One that cannot be read does not stop the rest.
        """
        return [added for outcome in self.add_each(sources_at(locations), collection, password) for added in outcome]

    def add_each(
        self, sources: Sequence[Source], collection: str = DEFAULT_COLLECTION, password: str | None = None
    ) -> Generator[Sequence[Added], None, None]:
        """Add the sources and yield each one's outcome, in order. Unchanged files are not uploaded again."""
        collection, stopped = collection_name(collection), Event()
        held: dict[str, Reading] = {}

        def outcome(source: Source) -> Sequence[Added]:
            if isinstance(source, Added):
                return [source]
            try:
                if isinstance(source, str):
                    return self._added_by(self.upload_page(source, collection), stopped)
                if earlier := held.get(identity_of(source)):
                    return earlier.added or ()
                return self._added_by(self.upload(source, collection, password), stopped)
            except CiteproofError as error:
                if error.code not in _OWN_FAULTS:
                    raise
                return [_refused(source, error)]

        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                for start in range(0, len(sources), MOST_FILES_ASKED):
                    batch = sources[start : start + MOST_FILES_ASKED]
                    held = self._unchanged([path for path in batch if isinstance(path, Path)], collection, password)
                    yield from pool.map(outcome, batch)
            finally:
                stopped.set()
                pool.shutdown(cancel_futures=True)

    def _unchanged(self, paths: Iterable[Path], collection: str, password: str | None) -> dict[str, Reading]:
        asked = FileVersions(files=tuple(filter(None, (_version(path, password) for path in paths))))
        return self.call(Unchanged, "POST", f"/v1/collections/{segment(collection)}/unchanged", asked).files

    def _added_by(self, upload_id: str, stopped: Event) -> Sequence[Added]:
        while not stopped.is_set():
            if (added := self.call(Reading, "GET", f"/v1/readings/{upload_id}", wait=_POLL_SECONDS).added) is not None:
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
            return FileVersion(identity=identity_of(path), sha256=digest.hexdigest())
    return None
