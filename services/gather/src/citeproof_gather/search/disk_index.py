"""One collection's keyword and vector indexes on disk, with a record of the version that they hold.

The record is deleted before any change and written after it. A folder without one, as after a crash, is built again.
"""

import hashlib
import shutil
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter

from citeproof_gather import tokenizer
from citeproof_gather.library import sections
from citeproof_gather.search import keywords, vector_index
from citeproof_gather.search.keywords import KeywordIndex
from citeproof_gather.search.vector_index import VectorIndex

_RECORD = "record.json"
_DOCUMENTS = "documents.json"
_NUMBERS = TypeAdapter(dict[str, int])


class VersionKey(NamedTuple):
    """A version, and when the collection last changed: a restored database gives the same numbers to other versions."""

    version: int
    changed_at: float | None


class Record(BaseModel):
    code: str
    key: VersionKey
    documents: int
    sections: int
    languages: set[str]
    has_removed_terms: bool
    embedder: str | None
    vector_blocks: list[str]


def read_record(folder: Path) -> Record | None:
    """Return the folder's record, unless it is missing, damaged or from other code."""
    try:
        record = Record.model_validate_json((folder / _RECORD).read_bytes())
    except (OSError, ValueError):
        return None
    return record if record.code == _code_digest() else None


def delete_folder(folder: Path) -> None:
    with suppress(FileNotFoundError):
        (folder / _RECORD).unlink(missing_ok=True)
        shutil.rmtree(folder)


class DiskIndex:
    """For one thread at a time. `key` is None while the files hold no complete version."""

    def __init__(self, folder: Path) -> None:
        """Open the index in `folder`, or make an empty one if there is none that can be read."""
        self._folder = folder
        self.key: VersionKey | None = None
        self.embedder: str | None = None
        if record := read_record(folder):
            with suppress(OSError, ValueError, EOFError):
                numbers = _NUMBERS.validate_json((folder / _DOCUMENTS).read_bytes())
                self.keywords = KeywordIndex(folder / "keywords", numbers, record.languages)
                self.vectors = VectorIndex(folder / "vectors", record.vector_blocks)
                if (self.keywords.section_count, len(numbers)) == (record.sections, record.documents):
                    self.key, self.embedder = record.key, record.embedder
                    return
        delete_folder(folder)
        folder.mkdir(mode=0o700, parents=True)
        self.keywords, self.vectors = KeywordIndex(folder / "keywords"), VectorIndex(folder / "vectors")

    def is_saved(self) -> bool:
        return (self._folder / _RECORD).exists()

    def begin_change(self) -> None:
        self.key = None
        (self._folder / _RECORD).unlink(missing_ok=True)

    def remove(self, ids: Collection[str]) -> None:
        self.vectors.remove([self.keywords.numbers[each] for each in ids])
        self.keywords.remove(ids)

    def save(self, key: VersionKey) -> None:
        self.keywords.commit()
        (self._folder / _DOCUMENTS).write_bytes(_NUMBERS.dump_json(self.keywords.numbers))
        record = Record(
            code=_code_digest(),
            key=key,
            documents=len(self.keywords.numbers),
            sections=self.keywords.section_count,
            languages=self.keywords.languages,
            has_removed_terms=bool(self.keywords.segments_with_removals()),
            embedder=self.embedder,
            vector_blocks=[block.name for block in self.vectors.blocks],
        )
        (self._folder / _RECORD).write_text(record.model_dump_json())
        self.key = key


@cache
def _code_digest() -> str:
    """Return a hash of the code that decides what the files hold, so that no upgrade has to remember to say so."""
    paths = [*(str(module.__file__) for module in (tokenizer, sections, keywords, vector_index)), __file__]
    code = b"".join(Path(path).read_bytes() for path in paths)
    return hashlib.sha256(code + version("tantivy").encode()).hexdigest()
