"""Joining of lines into paragraphs, and of words that were hyphenated at the end of a line."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from citeproof_documents.pdf.geometry import TextSpan
from citeproof_documents.pdf.table_detection import LIST_MARKER

# Stands for a hyphen at a line's end, until the whole document can say whether it belongs to the word.
_DIVIDED = "\xad"
_DIVIDED_WORD = re.compile(r"(?<![^\W\d])([^\W\d]+)\xad(?=([^\W\d]+))")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’')\]⁰¹²³⁴-⁹]*$")
_OPEN_COMPOUND = re.compile(r"(?:and|or|to|und|oder|bis|sowie|bzw\.) ")


class Paragraph(NamedTuple):
    text: str
    size: float


def group_into_paragraphs(lines: list[TextSpan]) -> Iterator[Paragraph]:
    pitches = sorted(pitch for a, b in pairwise(lines) if 0.8 < (pitch := (b.y - a.y) / b.size) < 2.6)
    leading = pitches[len(pitches) // 4] if len(pitches) > 2 else 1.3
    start = 0
    for at in range(1, len(lines) + 1):
        if at == len(lines) or _starts_paragraph(lines, at, start, leading):
            text = lines[start].text
            for line in lines[start + 1 : at]:
                text = "".join(prepare_join(text, line.text))
            yield Paragraph(text, lines[start].size)
            start = at


def _starts_paragraph(lines: list[TextSpan], at: int, start: int, leading: float) -> bool:
    above, line = lines[at - 1], lines[at]
    pitch = (line.y - above.y) / line.size
    carries_on = continues_sentence(above.text, line.text)
    # A heading may stand over a line that starts in lower case, and so may a drop cap.
    tolerance = 0.12 if not carries_on else 0.25 if len(above.text) > 2 else 1
    if abs(line.size - above.size) > tolerance * above.size:
        return True
    if pitch > (2.6 if carries_on else leading + 0.25):
        return True
    ended = bool(_SENTENCE_END.search(above.text))
    first_word = line.text.partition(" ")[0]
    edge = max(near.right for near in lines[max(start, at - 4) : at + 3])
    word_width = (line.right - line.left) * (len(first_word) + 1) / len(line.text)
    room = edge - above.right - (line.size if _UNSPACED.match(first_word) else word_width)
    if LIST_MARKER.fullmatch(first_word) and (ended or room > 0 or first_word[0] in "•●○◦▪■➢"):
        return True
    if carries_on and line.text[0].islower():
        return room > 0.6 * (edge - above.left)
    if above.bold != line.bold and above.bold:
        return True
    centred = abs(above.left + above.right - line.left - line.right) < line.size and abs(above.left - line.left) > 1
    indented = line.left - above.left > 0.7 * line.size and at - start > 1
    if (
        edge - above.left < 18 * line.size
        and line.size < 14
        and not any(near.text[0].islower() for near in lines[start : at + 3])
    ):
        return not _UNSPACED.match(first_word)
    if ended:
        return indented or room > line.size
    return not (centred and line.size > 13) and room > max(3 * line.size, 0.15 * (edge - above.left))


def continues_sentence(text: str, following: str) -> bool:
    """Return whether `following` clearly continues the sentence that `text` ends in."""
    first = following[0]
    return not _SENTENCE_END.search(text[-12:]) and (first.islower() or (first.isalpha() and not first.isupper()))


def prepare_join(text: str, following: str) -> tuple[str, str]:
    """Return both texts ready to concatenate, with a space or a soft hyphen between them where needed."""
    if re.search(r"[^\W\d][-‐]$", text[-2:]) and following[0].islower():
        return (f"{text} " if _OPEN_COMPOUND.match(following) else text[:-1] + _DIVIDED), following
    closed_up = re.search(r"\S[-‐–—/]$", text[-2:]) or (_UNSPACED.match(text[-1]) and _UNSPACED.match(following))
    return (text if closed_up else f"{text} "), following


def hyphen_resolver(texts: Iterable[str]) -> Callable[[str], str]:
    """Return a function that keeps ("dual-encoder") or drops ("efficient") each hyphen at the end of a line.

    The word's spelling elsewhere in the document decides. Failing that, the document's usual practice does.
    """
    words: Counter[str] = Counter()
    divided: list[tuple[str, str]] = []
    for text in texts:
        words.update(text.lower().split())
        divided += _DIVIDED_WORD.findall(text.lower()) if _DIVIDED in text else ()
    known = {part for word in words for part in re.findall(r"[\w\xad]+", word)}
    compounds = {pair for word in words if "-" in word for pair in pairwise(re.findall(r"\w+", word))}
    hyphenates = sum(head + tail in known for head, tail in divided) >= sum(pair in compounds for pair in divided)

    def resolved(found: re.Match[str]) -> str:
        head, tail = found[1].lower(), found[2].lower()
        two_words = min(len(head), len(tail)) > 2 and head in known and tail in known
        keeps = head + tail not in known and ((head, tail) in compounds or two_words or not hyphenates)
        return f"{found[1]}-" if keeps else found[1]

    return lambda text: _DIVIDED_WORD.sub(resolved, text).replace(_DIVIDED, "") if _DIVIDED in text else text
