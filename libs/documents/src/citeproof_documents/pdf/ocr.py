"""OCR of scanned pages, when the `ocr` extra is installed."""

import cmath
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from statistics import median
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from PIL import ImageFont

from citeproof_documents.pdf.geometry import TextSpan
from citeproof_documents.pdf.word_places import PlacedWords, Point, turned

# citeproof is not on the package index, so the advice names the extra's one package.
ADVICE = "for OCR, run `pip install rapidocr` where citeproof is installed"
_LONG_SIDE_PIXELS = 2_000
# A misread figure would be quoted as fact, so a doubtful line is better left out.
_MIN_SCORE = 0.8
_WELL_READ_SHARE = 0.6
_SETTINGS = {
    "Global.log_level": "error",
    "Global.text_score": 0,
    # It would turn single lines over, which hides that the whole page is upside down.
    "Global.use_cls": False,
}


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


class _Line(NamedTuple):
    """A recognised line. Its corners run clockwise from the top left, as complex numbers for easy rotation."""

    text: str
    corners: list[complex]

    @property
    def along(self) -> complex:
        return self.corners[1] - self.corners[0]

    @property
    def height(self) -> float:
        return abs(self.corners[3] - self.corners[0])

    def words(self) -> Iterator[tuple[str, list[complex]]]:
        """Yield each word with its corners, taking its letters to be as wide as those of a common font."""
        offsets = [0, *accumulate(map(_letter_width, self.text))]
        for word in re.finditer(r"\S+", self.text):
            shifts = [self.along * offsets[at] / max(offsets[-1], 1) for at in word.span()]
            yield word[0], [corner + shift for corner in (self.corners[0], self.corners[3]) for shift in shifts]


@cache
def _letter_width(letter: str) -> float:
    size = 100
    return size if east_asian_width(letter) in "WF" else ImageFont.load_default(size).getlength(letter)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params=_SETTINGS)


def recognise_page(page: Any) -> dict[TextSpan, PlacedWords]:
    """Return the page's lines by OCR. A page that reads badly is retried at each rotation."""
    readings: dict[int, list[_Line]] = {}
    for rotation in (0, 90, 270, 180):
        readings[rotation], found = _lines(page, rotation)
        if len(readings[rotation]) >= _WELL_READ_SHARE * found:
            break
    rotation, best = max(readings.items(), key=lambda reading: sum(len(line.text) for line in reading[1]))
    width, height = page.get_size()[:: -1 if rotation % 180 else 1]

    def shown(corner: complex) -> Point:
        return turned(corner.real / width, corner.imag / height, -rotation)

    placed = (PlacedWords.of((word, map(shown, corners)) for word, corners in line.words()) for line in best)
    return dict(zip(_deskew(best), placed, strict=True)) if best else {}


def _lines(page: Any, rotation: int) -> tuple[list[_Line], int]:
    """Return the horizontal lines that were read with confidence, and how many lines were found in all."""
    scale = _LONG_SIDE_PIXELS / max(page.get_size())
    found = _engine()(page.render(scale=scale, rotation=rotation).to_pil())
    if not found.txts:
        return [], 0
    lines = (
        _Line(text.strip(), [complex(x, y) / scale for x, y in box])
        for text, box, score in zip(found.txts, found.boxes, found.scores, strict=True)
        if score >= _MIN_SCORE and text.strip()
    )
    return [line for line in lines if line.height and (abs(line.along) > line.height or len(line.text) < 3)], len(
        found.txts
    )


def _deskew(lines: list[_Line]) -> list[TextSpan]:
    longest = sorted(lines, key=lambda line: -abs(line.along))[: len(lines) // 3 + 1]
    turn = cmath.rect(1, -median(cmath.phase(line.along) for line in longest))
    usual = median(line.height for line in lines)
    spans = []
    for number, line in enumerate(lines):
        corners = [corner * turn for corner in line.corners]
        xs = [corner.real for corner in corners]
        # Boxes are loose, and vary with a line's letters where its type does not.
        slack = min(0.35 * line.height, (max(xs) - min(xs)) / 4)
        size = 0.85 * (usual if 0.6 < line.height / usual < 1.45 else line.height)
        # Orders are never consecutive: a line found right after its neighbour need not be a cell of the same row.
        spans.append(TextSpan(line.text, min(xs) + slack, max(xs) - slack, sum(corners).imag / 4, size, 2 * number))
    return spans
