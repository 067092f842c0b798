"""Notation that any format can hold and that plain text would misread: raised cents, fractions, signs and boxes."""

import re

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import RAISED_DIGITS as _RAISED
from citeproof_documents.check_boxes import without_unticked
from citeproof_documents.symbols import with_private_symbols

_PLAIN_DIGITS = str.maketrans(_RAISED + "₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_CENTS = re.compile(
    rf"([$€£] ?\d{{1,3}}(?:,?\d{{3}})*|(?<![\d.,])\d+(?=[.,]?[{_RAISED}]{{2}} ?€))"
    rf"[.,]?([{_RAISED}]{{2}})(?![{_RAISED}])"
)
_FRACTION = re.compile(rf"(\d ?)?([{_RAISED}]+) ?([⁄/])([₀-₉]+|\d+)|(?<![\d⁄])()(\d)(⁄)(\d+)")
_COMMON_DENOMINATORS = (2, 3, 4, 5, 8, 16, 32, 64)
# The rupee fonts draw their sign for a backtick, and a file often loses the font's name.
_RUPEE_BACKTICK = re.compile(r"(?<![\w`])`(?= ?\d| ?(?:in )?(?i:crore|lakh|lac|million)|\))")
_CLOSING_BACKTICK = re.compile(r"[\w%]`")
# Where there are no styles, text is struck out with a combining stroke on each character.
_STROKED = re.compile("(?:(?<= )|^)(?:.[\u0335\u0336])+ ?|(?:.[\u0335\u0336])+", re.MULTILINE)
_INDIAN = re.compile(r"(?i)\b(?:crores?|lakhs?|lacs|rupees?|INR|India)\b")


def with_plain_notation(content: Content) -> Content:
    """Rewrite the content page by page, keeping its page map true."""
    starts = [page.start for page in content.pages] or [0]
    footnotes = set(re.findall(rf"(?m)^[{_RAISED}]+", content.text))
    has_rupees = "`" in content.text and _INDIAN.search(content.text) and not _CLOSING_BACKTICK.search(content.text)

    def rewritten(text: str) -> str:
        text = _STROKED.sub("", text) if "\u0336" in text or "\u0335" in text else text
        text = _with_cents(with_private_symbols(_RUPEE_BACKTICK.sub("₹", text) if has_rupees else text), footnotes)
        return without_unticked(_FRACTION.sub(_fraction, text))

    texts = [rewritten(content.text[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    pages, offset = [], 0
    for page, text in zip(content.pages, texts, strict=False):
        pages.append(page.replace(start=offset))
        offset += len(text)
    return content.replace(text="".join(texts), pages=tuple(pages))


def _with_cents(text: str, footnotes: set[str]) -> str:
    """Write $49⁹⁹ as $49.99, unless the document has a footnote of that number."""
    return _CENTS.sub(
        lambda price: price[0] if price[2] in footnotes else f"{price[1]}.{price[2].translate(_PLAIN_DIGITS)}", text
    )


def _fraction(found: re.Match[str]) -> str:
    whole, upper, bar, lower = (part or "" for part in (found.groups()[:4] if found[2] else found.groups()[4:]))
    numerator, denominator = (int(part.translate(_PLAIN_DIGITS)[:9]) for part in (upper, lower))
    # In 10⁶/100 mL the raised figure is a power.
    if bar == "/" and lower.isascii() and not (denominator in _COMMON_DENOMINATORS and numerator < denominator):
        return found[0]
    return f"{whole.strip()} {upper}/{lower}".translate(_PLAIN_DIGITS).lstrip()
