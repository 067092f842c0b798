"""The vectors of a collection's sections, in memory-mapped files that NumKong (formerly SimSIMD) scans.

The search is exact. An approximate one would need a graph, which takes minutes to build and loses some results.
"""

import heapq
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numkong
import numpy as np
from numpy.typing import NDArray

from citeproof_gather.search.keywords import SECTION_BITS, Ranking, section_of
from citeproof_gather.search.vectors import VECTOR_DTYPE
from citeproof_models.local.catalog import Role

# A change writes a whole block again, so this bounds its cost: 25 MB at 384 dimensions.
_BLOCK_ROWS = 32_768


class _Block(NamedTuple):
    """Vectors, and the key of each one's section. A block's files are never changed, so a snapshot can share them."""

    name: str
    keys: NDArray[np.int64]
    matrix: NDArray[np.float16]


@dataclass(frozen=True)
class VectorSnapshot:
    """An immutable view of the index at one moment."""

    embedder: Role
    blocks: Sequence[_Block]
    ids: Mapping[int, str]

    def nearest(self, query: NDArray[np.float32], top: int) -> Ranking:
        queries = query.astype(VECTOR_DTYPE)[np.newaxis]
        found: list[tuple[float, int]] = []
        for _, keys, matrix in self.blocks:
            similarity = np.asarray(numkong.cdist(queries, matrix, metric="dot")).reshape(-1)
            best = np.argpartition(-similarity, min(top, len(keys) - 1))[:top]
            found += zip(similarity[best].tolist(), keys[best].tolist(), strict=True)
        ranking = [(section_of(key, self.ids), score) for score, key in heapq.nlargest(top, found)]
        return sorted(ranking, key=lambda ranked: (-ranked[1], ranked[0]))


class VectorIndex:
    """A mutable index, for one thread at a time."""

    def __init__(self, folder: Path, block_names: Sequence[str] = ()) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder
        self.blocks = [self._open(name) for name in block_names]

    def __len__(self) -> int:
        return sum(len(block.keys) for block in self.blocks)

    def document_numbers(self) -> set[int]:
        return {number for block in self.blocks for number in np.unique(block.keys >> SECTION_BITS).tolist()}

    def add(self, keys: NDArray[np.int64], matrix: NDArray[np.float16]) -> None:
        if self.blocks and len(self.blocks[-1].keys) < _BLOCK_ROWS:
            last = self.blocks[-1]
            keys, matrix = np.concatenate([last.keys, keys]), np.concatenate([last.matrix, matrix])
            self._delete(last)
        for start in range(0, len(keys), _BLOCK_ROWS):
            self._write(keys[start : start + _BLOCK_ROWS], matrix[start : start + _BLOCK_ROWS])

    def remove(self, document_numbers: Collection[int]) -> None:
        """Delete these documents' vectors from the disk."""
        for block in list(self.blocks):
            if not (kept := ~np.isin(block.keys >> SECTION_BITS, list(document_numbers))).all():
                self._delete(block)
                if kept.any():
                    self._write(block.keys[kept], block.matrix[kept])

    def clear(self) -> None:
        for block in list(self.blocks):
            self._delete(block)

    def _paths(self, name: str) -> tuple[Path, Path]:
        return self._folder / f"{name}.keys.npy", self._folder / f"{name}.vectors.npy"

    def _open(self, name: str) -> _Block:
        keys, matrix = self._paths(name)
        return _Block(name, np.load(keys), np.load(matrix, mmap_mode="r"))

    def _write(self, *arrays: NDArray[Any]) -> None:
        for path, array in zip(self._paths(name := uuid4().hex), arrays, strict=True):
            with path.open("wb") as file:
                np.save(file, array)
                file.flush()
                os.fsync(file.fileno())
        self.blocks.append(self._open(name))

    def _delete(self, block: _Block) -> None:
        self.blocks = [each for each in self.blocks if each is not block]
        for path in self._paths(block.name):
            path.unlink()
