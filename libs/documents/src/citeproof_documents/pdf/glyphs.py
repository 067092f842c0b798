"""A page's visible words and their positions. PDFium is queried by word, since by glyph takes three times as long."""

import ctypes
import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from citeproof_documents.pdf.annotations import Area
from citeproof_documents.pdf.covers import covers_of
from citeproof_documents.pdf.fonts import Font, font_of
from citeproof_documents.pdf.geometry import RuledLine, RuledLines, TextSpan, rotate_point

# PDFium writes a hyphen at the end of a line as U+0002 or U+FFFE, and no line break after it.
_WORD = re.compile(r"[^ \t\r\n\xa0\x02]+\x02?")
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_REDEFINED = re.compile("[`\uf020-\uf0ff]")
_RIGHT_TO_LEFT_WORD = re.compile("[\u0590-\u065f\u066e-\u06ef\ufb1d-\ufefc.,:]+")
_SMALLEST_SIZE = 1.5
# How far above the baseline a line strikes text out, as shares of its size.
_STRIKE_BAND = (0.45, 0.17)
_SKEW = math.radians(12)


class _Style(NamedTuple):
    size: float
    quarters: int | None
    font: Font
    faint: bool


class Glyphs:
    def __init__(self, page: Any) -> None:
        self._page = page
        self._text_page = page.get_textpage()
        self._raw = self._text_page.raw
        self._styles: dict[bytes, _Style] = {}
        self._fonts: dict[bytes, Font] = {}
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        self._visible = page.get_bbox()
        count = self._text_page.count_chars()
        self._text: str = self._text_page.get_text_range(errors="replace") if count > 0 else ""
        if len(self._text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._raw, index) for index in range(count))
            self._text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._text = re.sub("[\x00\x02\ufffe]", self._hyphen_or_unknown, self._text)

    def _hyphen_or_unknown(self, found: re.Match[str]) -> str:
        return "\x02" if pdfium.FPDFText_IsHyphen(self._raw, found.start()) else "\ufffd"

    @property
    def is_garbled(self) -> bool:
        """Whether the fonts fail to map their glyphs to characters."""
        inked = [index for index, character in enumerate(self._text[:3000]) if character not in " \r\n"]
        if len(inked) < 20:
            return False
        if len(_UNMAPPED.findall(self._text[:3000])) > 0.25 * len(inked):
            return True
        sample = inked[:: len(inked) // 20]
        guessed = [self._text[index] for index in sample if pdfium.FPDFText_HasUnicodeMapError(self._raw, index)]
        # Old TeX fonts name no characters either, but their codes are ASCII, so that the text is made of words.
        worded = sum(map(len, re.findall(r"(?<!\S)[A-Za-z][a-z]+[.,]?(?!\S)|(?<!\S)[\d.,]+(?!\S)", self._text[:3000])))
        return len(guessed) > len(sample) / 2 and worded < 0.3 * len(inked)

    def words(self) -> dict[int, list[TextSpan]]:
        """Return the words in drawing order, by direction. Slanted text (watermarks, chart labels) is dropped."""
        directions: dict[int, list[TextSpan]] = defaultdict(list)
        for match in _WORD.finditer(self._text):
            start, end = match.span()
            style = self._style(start)
            if style.quarters is not None and self._is_visible(start, end, style):
                directions[style.quarters] += self._spans(start, end, style, style.quarters)
        return directions

    def without_struck_text(
        self, words: list[TextSpan], quarters: int, rules: RuledLines, marked: list[Area]
    ) -> Iterator[TextSpan]:
        """Blank out characters that are struck through or painted over. The old figure stands next to the new one."""
        covers = covers_of(self._page, self._raw, quarters)
        heights = [rule.at for rule in rules.across]
        for word in words:
            low, high = (bisect_left(heights, word.y - share * word.size) for share in _STRIKE_BAND)
            lines = [rule for rule in rules.across[low:high] if rule.start < word.right and word.left < rule.end]
            middle = word.y - 0.3 * word.size
            over = covers.get(bytes(pdfium.FPDFText_GetTextObject(self._raw, word.order)), []) if covers else []
            lines += [
                RuledLine(middle, area.left, area.right) for area in marked + over if area.top < middle < area.bottom
            ]
            if not lines:
                yield word
                continue
            glyphs = (
                self._glyph(at, self._style(at), quarters) for at in range(word.order, word.order + len(word.text))
            )
            # Blanks take the place of what is struck out: a gap would part the line into cells.
            struck = ((one.text, any(a < (one.left + one.right) / 2 < b for _, a, b in lines)) for one in glyphs)
            yield word._replace(text="".join(" " if gone else letter for letter, gone in struck))

    def _spans(self, start: int, end: int, style: _Style, quarters: int) -> Iterator[TextSpan]:
        first, last = self._glyph(start, style, quarters), self._glyph(end - 1, style, quarters)
        left, right = min(first.left, last.left), max(first.right, last.right)
        text = self._text[start:end]
        if _REDEFINED.search(text) or style.font.characters:
            text = "".join(self._text[at].translate(self._style(at).font.characters) for at in range(start, end))
        if first.left < last.left and _RIGHT_TO_LEFT_WORD.fullmatch(text):
            # PDFium leaves some words in the order in which they are drawn.
            text = text[::-1]
        # A mark can also be raised in the middle of a word, as in "10⁶)".
        plain = text.isalpha() or self._style(end - 1) is style or end - start < 3
        steady = abs(first.y - last.y) < 0.1 * style.size and right - left < 1.1 * style.size * len(text)
        if steady and (plain or all(self._style(index).size == style.size for index in range(start, end))):
            yield TextSpan(text, left, right, first.y, style.size, start, style.font.bold, style.font.italic)
        else:
            yield from _split_word([self._glyph(index, self._style(index), quarters) for index in range(start, end)])

    def _glyph(self, index: int, style: _Style, quarters: int) -> TextSpan:
        pdfium.FPDFText_GetCharOrigin(self._raw, index, self._x, self._y)
        pdfium.FPDFText_GetLooseCharBox(self._raw, index, self._box)
        box = self._box
        one, other = rotate_point(box.left, box.top, quarters)[0], rotate_point(box.right, box.bottom, quarters)[0]
        y = rotate_point(self._x.value, self._y.value, quarters)[1]
        text = self._text[index].translate(style.font.characters)
        return TextSpan(
            text, min(one, other), max(one, other), y, style.size, index, style.font.bold, style.font.italic
        )

    def _style(self, index: int) -> _Style:
        drawn = pdfium.FPDFText_GetTextObject(self._raw, index)
        if (key := bytes(drawn)) not in self._styles:
            matrix = pdfium.FS_MATRIX()
            colour = [ctypes.c_uint() for _ in range(4)]
            pdfium.FPDFText_GetMatrix(self._raw, index, matrix)
            pdfium.FPDFText_GetFillColor(self._raw, index, *colour)
            size = pdfium.FPDFText_GetFontSize(self._raw, index)
            angle = math.atan2(matrix.b * size, matrix.a * size)
            quarters = round(angle / (math.pi / 2))
            unpainted = pdfium.FPDFTextObj_GetTextRenderMode(drawn) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
            self._styles[key] = _Style(
                size=self._size(index, abs(size) * math.hypot(matrix.c, matrix.d)),
                quarters=quarters % 4 if abs(angle - quarters * math.pi / 2) < _SKEW else None,
                font=self._font(pdfium.FPDFTextObj_GetFont(drawn)),
                faint=unpainted or colour[3].value == 0 or min(channel.value for channel in colour[:3]) > 240,
            )
        return self._styles[key]

    def _font(self, handle: Any) -> Font:
        if (key := bytes(handle)) not in self._fonts:
            self._fonts[key] = font_of(handle)
        return self._fonts[key]

    def _is_cut_off(self, index: int, size: float) -> bool:
        """Return whether the foot of the page cuts through this line. Browsers print it again on the next page."""
        clip = pdfium.FPDFPageObj_GetClipPath(pdfium.FPDFText_GetTextObject(self._raw, index))
        x, y = ctypes.c_float(), ctypes.c_float()
        for path in range(pdfium.FPDFClipPath_CountPaths(clip) if clip else 0):
            heights = []
            for at in range(pdfium.FPDFClipPath_CountPathSegments(clip, path)):
                pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, at), x, y)
                heights.append(y.value)
            if heights and 0.4 * size < min(heights) - self._y.value < 1.2 * size:
                return True
        return False

    def _size(self, index: int, stated: float) -> float:
        """Return the font size, correcting for bitmap fonts, which state it in units of their own."""
        if stated >= _SMALLEST_SIZE:
            return stated
        left, bottom, right, top = self._text_page.get_charbox(index)
        drawn = max(top - bottom, right - left)
        return 10.0 if drawn > 2 * _SMALLEST_SIZE else stated

    def _is_visible(self, start: int, end: int, style: _Style) -> bool:
        """Return False for text that is tiny, off the page or white on white. A scan's text layer counts as visible."""
        pdfium.FPDFText_GetCharOrigin(self._raw, start, self._x, self._y)
        left, bottom, right, top = self._visible
        on_page = left - 5 <= self._x.value <= right + 5 and bottom - 5 <= self._y.value <= top + 5
        if style.quarters == 0 and self._y.value < bottom + (top - bottom) / 8 and self._is_cut_off(start, style.size):
            return False
        if style.size < _SMALLEST_SIZE or not on_page or not style.faint:
            return style.size >= _SMALLEST_SIZE and on_page
        boxes = [self._text_page.get_charbox(index, loose=True) for index in (start, end - 1)]
        xs = [x - left for box in boxes for x in box[::2]]
        ys = [top - y for box in boxes for y in box[1::2]]
        width, height = self._picture.size
        area = (max(min(xs), 0), max(min(ys), 0), min(max(xs) + 1, width), min(max(ys) + 1, height))
        shades = self._picture.crop(area).getextrema() if area[0] < area[2] and area[1] < area[3] else None
        return bool(shades and shades[1] - shades[0] > 16)

    @cached_property
    def _picture(self) -> Any:
        return self._page.render(rotation=-self._page.get_rotation() % 360, grayscale=True).to_pil()


def _split_word(glyphs: list[TextSpan]) -> Iterator[TextSpan]:
    """Split a word where its position jumps or its baseline changes."""
    run = glyphs[0]
    for glyph in glyphs[1:]:
        near = max(glyph.left - run.right, run.left - glyph.right) < 0.5 * run.size
        if near and abs(glyph.y - run.y) < 0.15 * run.size:
            left, right = min(run.left, glyph.left), max(run.right, glyph.right)
            run = run._replace(text=run.text + glyph.text, left=left, right=right)
        else:
            yield run
            run = glyph
    yield run
