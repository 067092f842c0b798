"""Words from a page's picture, when the `ocr` extra is installed."""

from functools import cache
from importlib.util import find_spec
from typing import Any

from citeproof_gather.reading.pdf.geometry import Span

_LONG_SIDE_PIXELS = 2_000
# A misread figure would be quoted as fact, so a doubtful line is better left out.
_LEAST_SCORE = 0.8


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.text_score": _LEAST_SCORE})


def recognised(page: Any) -> list[Span]:
    scale = _LONG_SIDE_PIXELS / max(page.get_size())
    found = _engine()(page.render(scale=scale).to_pil())
    if not found.txts:
        return []
    boxes = [box / scale for box in found.boxes]
    heights = [float(box[3][1] - box[0][1]) for box in boxes]
    usual = sorted(heights)[len(heights) // 2]
    return [
        # Boxes are loose, and vary with a line's letters where its type does not.
        Span(
            text.strip(),
            float(box[:, 0].min()) + 0.2 * height,
            float(box[:, 0].max()) - 0.2 * height,
            float(box[:, 1].mean()),
            0.85 * (usual if 0.6 < height / usual < 1.45 else height),
            order,
        )
        for order, (text, box, height) in enumerate(zip(found.txts, boxes, heights, strict=True))
        if text.strip() and height > 0
    ]
