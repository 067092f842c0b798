"""Whether a brief's short answer is the gold one."""

import re
import unicodedata
from decimal import Decimal

from citeproof_cli.evaluation.sets import QuestionCase
from citeproof_contracts.answers import ShortAnswer

_TOLERANCE = Decimal("0.005")
_SPARE_WORDS = 3
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
FIGURE = re.compile(
    r"(?P<minus>[-−(]?)\s*(?:US)?[$€£¥]?\s*(?P<minus_inside>[-−(]?)(?P<digits>\d[\d,]*(?:\.\d+)?)\)?"
    r"\s*(?P<scale>thousand|million|billion)?\s*%?\)?"
)
_ARTICLES = {"a", "an", "the"}


def is_one_figure(case: QuestionCase) -> bool:
    """Return whether the gold answer is a single figure, and not a phrase or a list."""
    parts = case.answers if case.scale is not None else case.answers[:1]
    return len(parts) == 1 and FIGURE.fullmatch(parts[0].strip()) is not None


def is_right(answer: ShortAnswer, case: QuestionCase) -> bool:
    """Return whether the answer is a gold figure within 0.5%, or a gold phrase give or take a few words."""
    golds = case.answers if case.scale is None else [" ".join(case.answers)]
    return any(_is_same(answer, gold.strip(), case.scale or "") for gold in golds)


def _is_same(answer: ShortAnswer, gold: str, scale: str) -> bool:
    if (figure := FIGURE.fullmatch(gold)) and answer.value is not None:
        value = Decimal(figure["digits"].replace(",", "")) * SCALES.get(figure["scale"] or scale, 1)
        value *= -1 if figure["minus"] or figure["minus_inside"] else 1
        return abs(answer.value - value) <= _TOLERANCE * abs(value)
    shorter, longer = sorted((_words(answer.text), _words(gold)), key=len)
    return bool(shorter) and set(shorter) <= set(longer) and len(longer) - len(shorter) <= _SPARE_WORDS


def _words(text: str) -> list[str]:
    words = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())
    return [word for word in words if word not in _ARTICLES]
