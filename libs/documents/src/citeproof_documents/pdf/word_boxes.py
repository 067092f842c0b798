"""Alignment of a page's stored text with its drawn words.

The text has been reordered and mended, so each span is looked up in it by its letters and digits, near the last one.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from citeproof_documents.pdf.word_places import PlacedWords

_LETTER = re.compile(r"[^\W_]")
# A match this long is no coincidence, even where it starts or ends within a divided word.
_SURE_LETTERS = 12
_NEARBY_LETTERS = 400


@lru_cache(maxsize=4096)
def _plain(letter: str) -> str:
    return unicodedata.normalize("NFKD", letter).lower()[:1]


def _letters(word: str) -> str:
    letters = "".join(_LETTER.findall(word if word.isascii() else unicodedata.normalize("NFKC", word)))
    return letters.lower() if letters.isascii() else "".join(map(_plain, letters))


class _Page:
    def __init__(self, text: str) -> None:
        self.offsets = [found.start() for found in _LETTER.finditer(text)]
        self._letters = "".join(_plain(text[offset]) for offset in self.offsets)
        self._taken = bytearray(len(self.offsets))
        self._cursor = 0

    def take(self, letters: str) -> int | None:
        """Return where the letters stand, at the nearest place that no earlier span took."""
        ahead = self._letters.find(letters, self._cursor)
        while ahead >= 0 and not self._fits(ahead, len(letters)):
            ahead = self._letters.find(letters, ahead + 1)
        behind = -1 if ahead == self._cursor else self._letters.rfind(letters, 0, self._cursor)
        while behind >= 0 and not self._fits(behind, len(letters)):
            behind = self._letters.rfind(letters, 0, behind + len(letters) - 1)
        found = [at for at in (ahead, behind) if at >= 0]
        if not found:
            return None
        start = min(found, key=lambda at: at - self._cursor if at == ahead else 2 * (self._cursor - at))
        # A word or two that match far away are more likely another place's.
        if len(letters) < _SURE_LETTERS and abs(start - self._cursor) > _NEARBY_LETTERS and len(found) > 1:
            return None
        self._taken[start : start + len(letters)] = b"\1" * len(letters)
        if not 0 < self._cursor - start < _NEARBY_LETTERS:
            self._cursor = start + len(letters)
        return start

    def _fits(self, start: int, length: int) -> bool:
        end = start + length
        return not any(self._taken[start:end]) and (
            length >= _SURE_LETTERS or (self._parts(start) and self._parts(end))
        )

    def _parts(self, at: int) -> bool:
        """Return whether a word can end before this letter."""
        return at in (0, len(self.offsets)) or self._taken[at - 1] > 0 or self.offsets[at] - self.offsets[at - 1] > 1


def word_boxes(text: str, spans: Iterable[PlacedWords]) -> tuple[int, ...]:
    """Return the page's word boxes. `spans` are in reading order."""
    page = _Page(text)
    found: list[tuple[int, ...]] = []
    for span in spans:
        words = [(letters, at) for at, word in enumerate(span.words.split("\t")) if (letters := _letters(word))]
        whole = page.take("".join(letters for letters, _ in words)) if words else None
        for letters, at in words:
            start = page.take(letters) if whole is None else whole
            if start is not None:
                end = page.offsets[start + len(letters) - 1] + 1
                found.append((page.offsets[start], end, *span.edges[4 * at : 4 * at + 4]))
            whole = None if whole is None else whole + len(letters)
    return tuple(number for word in sorted(found) for number in word)
