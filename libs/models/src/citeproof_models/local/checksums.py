"""The checksums of a converted model's files, which are recorded when it is built and checked before it is used."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path

_MANIFEST = "checksums.json"

FileStamps = tuple[tuple[str, int, int], ...]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def record(folder: Path, source_sha256: str) -> None:
    """Write the checksum of every file in the folder, and that of the weights which it was made from."""
    files = {path.name: sha256_of(path) for path in sorted(folder.iterdir())}
    (folder / _MANIFEST).write_text(json.dumps({"source": source_sha256, "files": files}))


def source_of(folder: Path) -> str:
    return str(json.loads((folder / _MANIFEST).read_bytes())["source"])


def stamps_of(folder: Path) -> FileStamps:
    """Return each file's name, size and time of last change: a quick way to see that the folder was written to."""
    try:
        stats = {path.name: path.stat() for path in sorted(folder.iterdir())}
    except OSError:
        return ()
    return tuple((name, stat.st_size, stat.st_ctime_ns) for name, stat in stats.items())


def is_intact(folder: Path) -> bool:
    """Return whether the files match their checksums. A process reads them again only if they were written to."""
    return _matches(folder, stamps_of(folder))


@lru_cache(maxsize=64)
def _matches(folder: Path, _stamps: FileStamps) -> bool:
    try:
        files = json.loads((folder / _MANIFEST).read_bytes())["files"]
        return all(sha256_of(folder / name) == sha256 for name, sha256 in files.items())
    except (OSError, ValueError, KeyError):
        return False
