"""Expansion of paths into lists of files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from citeproof_contracts.errors import CiteproofError, Code

Location = str | os.PathLike[str]

_SYSTEM_FILE = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini)$", re.IGNORECASE)


def is_url(location: Location) -> bool:
    return str(location).lower().startswith(("http://", "https://"))


def list_files(location: Location) -> list[Path]:
    """Return the file itself, or a folder's files in order, except hidden ones and Windows and Office system files."""
    path = Path(location).expanduser()
    if not str(location) or not os.path.exists(path):  # noqa: PTH110  # Path.exists raises on an over-long name
        raise CiteproofError(Code.INVALID_INPUT, f"{location}: there is no such file or folder")
    if not path.is_dir():
        return [path]
    if found := sorted(_walk_files(path)):
        return found
    raise CiteproofError(Code.INVALID_INPUT, f"{location}: the folder holds no files")


def _walk_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not _SYSTEM_FILE.match(name))
        yield from filter(Path.is_file, paths)
