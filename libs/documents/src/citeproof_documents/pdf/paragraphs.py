"""Joining of lines into paragraphs, and of words that were hyphenated at the end of a line."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from citeproof_documents.pdf.geometry import RuledLines, TextSpan
from citeproof_documents.pdf.spelling import DIVIDED
from citeproof_documents.pdf.table_detection import LIST_MARKER

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")
_SENTENCE_END = re.compile(r"[.!?:。！？☐☑☒][\"”’')\]⁰¹²³⁴-⁹]*$")
# A footnote's mark, or a check box.
_OPENING_MARK = re.compile("⁽?[¹²³⁴-⁹][⁰¹²³⁴-⁹]?⁾? ?[A-Z]|[☐☑☒] ?\\w")
_OPEN_COMPOUND = re.compile(r"(?:and|or|to|und|oder|bis|sowie|bzw\.) ")


class Paragraph(NamedTuple):
    """A block of a page. A table, or anything else that no sentence continues in, has the size 0.

    A block `in_margin` stands apart at the top or bottom of its page. A `running` one does so on other pages too.
    """

    text: str
    size: float
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    in_margin: bool = False
    running: bool = False


def group_into_paragraphs(lines: list[TextSpan], rules: RuledLines) -> Iterator[Paragraph]:
    pitches = sorted(pitch for a, b in pairwise(lines) if 0.8 < (pitch := (b.y - a.y) / b.size) < 2.6)
    leading = pitches[len(pitches) // 4] if len(pitches) > 2 else 1.3
    start = 0
    for at in range(1, len(lines) + 1):
        if at == len(lines) or _starts_paragraph(lines, at, start, leading):
            text = lines[start].text
            for line in lines[start + 1 : at]:
                text = "".join(prepare_join(text, line.text))
            own = lines[start:at]
            bold, italic = all(line.bold for line in own), all(line.italic for line in own)
            yield Paragraph(text, own[0].size, bold, italic, all(rules.underline(line) for line in own))
            start = at


def _starts_paragraph(lines: list[TextSpan], at: int, start: int, leading: float) -> bool:
    above, line = lines[at - 1], lines[at]
    pitch = (line.y - above.y) / line.size
    carries_on = continues_sentence(above.text, line.text)
    # A heading may stand over a line that starts in lower case, and so may a drop cap.
    tolerance = 0.12 if not carries_on else 0.25 if len(above.text) > 2 else 1
    resized = abs(line.size - above.size) > tolerance * above.size
    if (
        resized
        or above.text[-1] in "☐☑☒"
        or pitch > (2.6 if carries_on else leading + 0.25)
        or _OPENING_MARK.match(line.text)
    ):
        return True
    ended = bool(_SENTENCE_END.search(above.text))
    first_word = line.text.partition(" ")[0]
    edge = max(near.right for near in lines[max(start, at - 4) : at + 3])
    word_width = (line.right - line.left) * (len(first_word) + 1) / len(line.text)
    room = edge - above.right - (line.size if _UNSPACED.match(first_word) else word_width)
    if LIST_MARKER.fullmatch(first_word) and (ended or room > 0 or first_word[0] in "•●○◦▪■➢"):
        return True
    if (carries_on and line.text[0].islower()) or (line.text[0].isdigit() and re.search(r"\w[-–]$", above.text)):
        return room > 0.6 * (edge - above.left)
    if (above.bold and not line.bold) or (line.bold and not above.bold and ended):
        return True
    if (
        at - start < 4
        and line.text[0] == "("
        and (above.bold or above.text.isupper())
        and _is_aside(lines[at : at + 2])
    ):
        return True
    if above.bold and line.bold and room < 0 and not ended and above.text.isupper() == line.text.isupper():
        return False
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


def _is_aside(lines: list[TextSpan]) -> bool:
    """Return whether a remark in brackets fills one or both lines, as the unit under a title does."""
    return any(line.text.endswith(")") for line in lines)


def continues_sentence(text: str, following: str) -> bool:
    """Return whether `following` clearly continues the sentence that `text` ends in."""
    first = following[0]
    return not _SENTENCE_END.search(text[-12:]) and (first.islower() or (first.isalpha() and not first.isupper()))


def prepare_join(text: str, following: str) -> tuple[str, str]:
    """Return both texts ready to concatenate, with a space or a soft hyphen between them where needed."""
    if re.search(r"[^\W\d][-‐]$", text[-2:]) and following[0].islower():
        return (f"{text} " if _OPEN_COMPOUND.match(following) else text[:-1] + DIVIDED), following
    closed_up = re.search(r"\S[-‐–—/]$", text[-2:]) or (_UNSPACED.match(text[-1]) and _UNSPACED.match(following))
    return (text if closed_up else f"{text} "), following
