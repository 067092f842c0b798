"""Repair of words that the page layout or the fonts broke: divided at a line's end, split, or missing a ligature."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise, product

from spellchecker import SpellChecker

# Stands for a hyphen at a line's end, until the whole document can say whether it belongs to the word.
DIVIDED = "\xad"
_DIVIDED_WORD = re.compile(r"(?<![^\W\d])([^\W\d]+)\xad(?=([^\W\d]+))")
_WORD = re.compile(r"(?:[^\W\d_]|[\xad\ufffd])+")
_NEIGHBOURS = re.compile(r"(?<![^\s(“\"])([A-Za-z]+) (?=([A-Za-z]+)(?![\w\xad\ufffd-]))")
_UNKNOWN = "\ufffd"
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "ti", "tt", "ft", "tf", "tti", "Th")
_MOST_LIGATURES = 3
_SHORTEST_SPLIT_WORD = 5


@cache
def _english() -> Mapping[str, int]:
    """Return English words with their frequencies."""
    return SpellChecker(language="en").word_frequency.dictionary


class Spelling:
    """A document's own spellings. They decide each repair; an English dictionary decides what they leave open."""

    def __init__(self, texts: Iterable[str]) -> None:
        text = "\n".join(texts).lower()
        self._words = Counter(_WORD.findall(text))
        self._compounds = {
            pair for word in set(text.split()) if "-" in word for pair in pairwise(re.findall(r"\w+", word))
        }
        divided = _DIVIDED_WORD.findall(text) if DIVIDED in text else []
        whole = sum(head + tail in self._words for head, tail in divided)
        self._hyphenates = whole >= sum(pair in self._compounds for pair in divided)
        pairs = Counter(pair for pair in _NEIGHBOURS.findall(text) if "".join(pair) in self._words)
        self._split = {pair for pair, count in pairs.items() if self._is_split_word(pair, count)}

    def repair(self, text: str) -> str:
        if DIVIDED in text:
            text = _DIVIDED_WORD.sub(self._undivided, text).replace(DIVIDED, "")
        if _UNKNOWN in text:
            text = _WORD.sub(lambda word: self._with_ligatures(word[0]), text)
        return _NEIGHBOURS.sub(self._unsplit, text) if self._split else text

    def _undivided(self, found: re.Match[str]) -> str:
        """Keep ("dual-encoder") or drop ("efficient") the hyphen at the end of a line."""
        head, tail = found[1].lower(), found[2].lower()
        if head + tail in self._words:
            keeps = False
        elif (head, tail) in self._compounds:
            keeps = True
        elif head + tail in _english():
            keeps = False
        else:
            # Many names are made of two dictionary words.
            words = (self._words, _english()) if found[1].islower() else (self._words,)
            two_words = all(len(part) > 2 and any(part in known for known in words) for part in (head, tail))
            keeps = two_words or not self._hyphenates
        return f"{found[1]}-" if keeps else found[1]

    def _is_split_word(self, pair: tuple[str, str], count: int) -> bool:
        """Return whether one of two neighbours is no word, and never stands without the other."""
        return len("".join(pair)) >= _SHORTEST_SPLIT_WORD and any(
            self._words[part] == count and part not in _english() for part in pair
        )

    def _unsplit(self, found: re.Match[str]) -> str:
        return found[1] if (found[1].lower(), found[2].lower()) in self._split else found[0]

    def _with_ligatures(self, word: str) -> str:
        gaps = word.count(_UNKNOWN)
        if not 0 < gaps <= min(_MOST_LIGATURES, len(word) - 1):
            return word
        spellings = [word.replace(_UNKNOWN, "{}").format(*letters) for letters in product(_LIGATURES, repeat=gaps)]
        # Ligatures with an f are in nearly every font, and the others in few.
        for vocabulary in (self._words, _english()):
            if known := [one for one in spellings if one.lower() in vocabulary and "Th" not in one[1:]]:
                return max(known, key=lambda one: (one.count("f") > word.count("f"), vocabulary[one.lower()]))
        return word
