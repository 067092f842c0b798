"""Compare two texts word by word."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain
from typing import NamedTuple, TypeVar

from citeproof_contracts.drafts import Edit

# A figure is one word, so that a change never shows as half a number. Chinese and Japanese have no spaces.
_WORD = re.compile(r"\d+(?:[.,]\d+)+|[\u3040-\u9fff]|(?:[^\W\u3040-\u9fff]|[\u0300-\u036f\xad])+|[^\s\u200b\u2060]")
_PASSAGE_END = re.compile(r"[\r\n\t]|(?<=[.!?])\s|(?<=。)|\Z")
_BREAK = re.compile(r"([\r\n\t]+)")
# Above this many pairs, the matcher skips the commonest items, which keeps it fast.
_EXHAUSTIVE_PAIRS = 250_000


class Word(NamedTuple):
    start: int
    end: int
    key: str


# A passage is a sentence or a cell.
Passage = list[Word]
Line = list[Passage]
T = TypeVar("T")


def _words(text: str, start: int, end: int) -> list[Word]:
    return [
        Word(*found.span(), unicodedata.normalize("NFKC", found[0]).replace("\xad", ""))
        for found in _WORD.finditer(text, start, end)
    ]


def _lines(text: str) -> list[Line]:
    lines: list[Line] = [[]]
    start = 0
    for found in _PASSAGE_END.finditer(text):
        if words := _words(text, start, found.start()):
            lines[-1].append(words)
        if lines[-1] and found[0] in ("\r", "\n"):
            lines.append([])
        start = found.start()
    return lines if lines[-1] else lines[:-1]


def _line_key(line: Line) -> tuple[str, ...]:
    return tuple(word.key for passage in line for word in passage)


def _passage_key(passage: Passage) -> tuple[str, ...]:
    """Passages match in spite of their markup, their punctuation and a changed amount such as 1,044."""
    return tuple(word.key for word in passage if word.key.isalnum())


def _matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Return the indexes of the items that two sequences share, in order."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    a, b = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = SequenceMatcher(None, a, b, autojunk=len(a) * len(b) > _EXHAUSTIVE_PAIRS).get_matching_blocks()
    runs = [(0, 0, head), *((head + i, head + j, n) for i, j, n in blocks), (len(old) - tail, len(new) - tail, tail)]
    return [(i + step, j + step) for i, j, length in runs for step in range(length)]


def _shared_start(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    return next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _stretches(old: list[T], new: list[T], key: Callable[[T], Hashable]) -> Iterator[tuple[list[T], list[T]]]:
    """Cut two lists into corresponding stretches: each item that they share, and whatever lies between two of those."""
    done_old = done_new = 0
    for i, j in _matches(list(map(key, old)), list(map(key, new))):
        yield old[done_old:i], new[done_new:j]
        yield [old[i]], [new[j]]
        done_old, done_new = i + 1, j + 1
    yield old[done_old:], new[done_new:]


def _shared_words(old: str, new: str) -> Iterator[tuple[Word, Word]]:
    """Match whole lines first, then passages, then words, so that paragraphs stay apart and long texts stay quick."""
    for old_lines, new_lines in _stretches(_lines(old), _lines(new), _line_key):
        for passages in _stretches(list(chain(*old_lines)), list(chain(*new_lines)), _passage_key):
            for old_words, new_words in _paired(*passages):
                shared = _matches([word.key for word in old_words], [word.key for word in new_words])
                yield from ((old_words[m], new_words[n]) for m, n in shared)


def _paired(old: list[Passage], new: list[Passage]) -> Iterable[tuple[Passage, Passage]]:
    """Return unmatched passages as one pair or, if they are long and equally many, in pairs as they come."""
    whole = list(chain(*old)), list(chain(*new))
    is_long = len(whole[0]) * len(whole[1]) > _EXHAUSTIVE_PAIRS
    return zip(old, new, strict=True) if is_long and len(old) == len(new) else [whole]


class Alignment:
    """The words that two texts share, by which a place in the old one is found in the new one."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        self._pairs = list(_shared_words(old, new))
        self._starts = [word.start for word, _ in self._pairs]
        self._ends = [word.end for word, _ in self._pairs]

    @property
    def shared_share(self) -> float:
        """The share of the shorter text's letters and digits that the other has too."""
        shared = sum(sum(map(str.isalnum, self.old[word.start : word.end])) for word, _ in self._pairs)
        return shared / max(1, min(sum(map(str.isalnum, text)) for text in (self.old, self.new)))

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Return the span of the new text from the first to the last shared word of this span of the old."""
        first, last = bisect_left(self._starts, start), bisect_right(self._ends, end) - 1
        return (self._pairs[first][1].start, self._pairs[last][1].end) if first <= last else None

    def place(self, offset: int) -> int | None:
        """Return the new text's offset for one at which a shared word ends or starts."""
        if (index := bisect_left(self._ends, offset)) < len(self._ends) and self._ends[index] == offset:
            return self._pairs[index][1].end
        if index < len(self._starts) and self._starts[index] == offset:
            return self._pairs[index][1].start
        return None

    def edits(self) -> Iterator[Edit]:
        """Yield the edits that turn the old text's words into the new text's. White space alone makes none."""
        ends = Word(len(self.old), 0, ""), Word(len(self.new), 0, "")
        done_old = done_new = 0
        for old_word, new_word in (*self._pairs, ends):
            old, new = self.old[done_old : old_word.start], self.new[done_new : new_word.start]
            if old.strip() or new.strip():
                yield from _replacements(done_old, old, new)
            done_old, done_new = old_word.end, new_word.end


def _replacements(start: int, old: str, new: str) -> Iterator[Edit]:
    """Yield the edits that put `new` for `old`: one for each line or cell if both have the same ones, or else one."""
    olds, news = _BREAK.split(old), _BREAK.split(new)
    for before, after in zip(olds, news, strict=True) if olds[1::2] == news[1::2] else [(old, new)]:
        if before.strip() or after.strip():
            head = _shared_space(before, after)
            tail = _shared_space(before[head:][::-1], after[head:][::-1])
            yield Edit(start=start + head, end=start + len(before) - tail, text=after[head : len(after) - tail])
        start += len(before)


def _shared_space(old: str, new: str) -> int:
    shared = old[: _shared_start(old, new)]
    return len(shared) - len(shared.lstrip())


def word_diff(old: str, new: str) -> Iterator[tuple[str, str, str]]:
    """Yield the text in pieces: what is kept, then what is deleted after it, then what is inserted."""
    done = 0
    for edit in Alignment(old, new).edits():
        yield old[done : edit.start], old[edit.start : edit.end], edit.text
        done = edit.end
    yield old[done:], "", ""
