"""Notation that any format can hold and that plain text would misread: raised cents, fractions and unticked boxes."""

import re

from citeproof_contracts.documents import Content
from citeproof_documents.check_boxes import without_unticked

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN_DIGITS = str.maketrans(_RAISED + "₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_CENTS = re.compile(
    rf"([$€£] ?\d{{1,3}}(?:,?\d{{3}})*|(?<![\d.,])\d+(?=[.,]?[{_RAISED}]{{2}} ?€))"
    rf"[.,]?([{_RAISED}]{{2}})(?![{_RAISED}])"
)
_FRACTION = re.compile(rf"(\d ?)?([{_RAISED}]+)[⁄/]([₀-₉]+|\d+)|(?<![\d⁄])()(\d)⁄(\d+)")


def with_plain_notation(content: Content) -> Content:
    """Rewrite the content page by page, keeping its page map true."""
    starts = [page.start for page in content.pages] or [0]
    footnotes = set(re.findall(rf"(?m)^[{_RAISED}]+", content.text))
    texts = [
        without_unticked(_FRACTION.sub(_fraction, _with_cents(content.text[start:end], footnotes)))
        for start, end in zip(starts, [*starts[1:], None], strict=True)
    ]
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
    whole, numerator, denominator = (part or "" for part in (found.groups()[:3] if found[2] else found.groups()[3:]))
    return f"{whole.strip()} {numerator}/{denominator}".translate(_PLAIN_DIGITS).lstrip()
