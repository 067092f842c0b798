"""Equations as one line of text, from Office's markup or from MathML."""

import re

from lxml.etree import _Element as Element

from citeproof_documents.blocks import to_superscript

_SKIPPED = re.compile(r".*Pr|annotation.*|mphantom|del")


def power(exponent: str) -> str:
    exponent = exponent.strip()
    if exponent in ("∘", "°", "′", "*", "†", "st", "nd", "rd", "th"):
        return exponent.replace("∘", "°")
    return (
        to_superscript(exponent)
        if re.fullmatch(r"[-−–+]?\d+|[a-p](?:, ?[a-p])*", exponent)
        else f"^{_grouped(exponent)}"
    )


def fraction(numerator: str, denominator: str) -> str:
    """Return a fraction. The space in front keeps it apart from a whole number."""
    return f" {_grouped(numerator)}/{_grouped(denominator)}"


def _grouped(term: str) -> str:
    return term.strip() if re.fullmatch(r"\s*(?:[\w.]+|\(.*\))\s*", term) else f"({term.strip()})"


def _name(element: Element) -> str:
    return re.split("[}:]", str(element.tag))[-1]


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"*/{{*}}{name}")
    return default if found is None else next(iter(found.values()), default)


def equation_text(element: Element) -> str:
    name = _name(element)
    parts = [equation_text(child) for child in element if not _SKIPPED.fullmatch(_name(child))]
    match name, parts:
        case (("f" | "mfrac"), [numerator, denominator]):
            return fraction(numerator, denominator)
        case (("sSup" | "msup"), [base, exponent]):
            return base + power(exponent)
        case (("sSub" | "msub"), [base, index]):
            return f"{base}_{_grouped(index)}" if base[-1:].isdigit() else base + index
        case (("sSubSup" | "msubsup"), [base, index, exponent]):
            return f"{base}_{_grouped(index)}{power(exponent)}"
        case ("rad", [degree, base]) | ("mroot", [base, degree]):
            return f"{to_superscript(degree)}√{_grouped(base)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "nary", [lower, upper, body]:
            return f"{_setting(element, 'chr', '∫')}{lower and f'_{_grouped(lower)}'}{upper and power(upper)} {body}"
        case (("d" | "mfenced"), _):
            return _setting(element, "begChr", "(") + ", ".join(parts) + _setting(element, "endChr", ")")
        case _:
            separator = "; " if name in ("m", "mr", "eqArr", "mtable", "mtr", "oMathPara") else ""
            return separator.join(parts) if len(element) else element.text or ""
