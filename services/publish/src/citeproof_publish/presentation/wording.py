"""Display text for a report's codes, and formatting of text, dates and amounts."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime
from decimal import Decimal

from citeproof_contracts.claims import Claim, Flag, Verdict
from citeproof_contracts.evidence import Reliability, Stance
from citeproof_contracts.values import without_controls

KINDS = {
    "brief": "Brief",
    "check": "Check",
    "ground": "Grounding",
    "industry": "Industry report",
    "swot": "SWOT",
    "xray": "Competitor X-Ray",
}
HEADINGS = {
    "size": "Market size",
    "changes": "What changed",
    "positioning": "Positioning and offer",
    "opinion": "Customer opinion",
    "moves": "Recent moves",
    "figures": "Measured figures",
}
VERDICTS = {
    Verdict.SUPPORTED: "Supported",
    Verdict.CONTRADICTED: "Contradicted",
    Verdict.DISPUTED: "Disputed",
    Verdict.INSUFFICIENT_EVIDENCE: "Insufficient evidence",
}
_MEANINGS = {
    Verdict.SUPPORTED: "The sources support this, and none contradicts it.",
    Verdict.CONTRADICTED: "The sources contradict this, or a part of it.",
    Verdict.DISPUTED: "The sources disagree. Both sides are shown, and neither is picked.",
    Verdict.INSUFFICIENT_EVIDENCE: "The sources do not settle this. That does not make it false.",
}
UNJUDGED = "not fully checked"
STANCES = {Stance.SUPPORTS: "Supports", Stance.CONTRADICTS: "Contradicts", Stance.NEUTRAL: "Neutral"}
RELIABILITIES = {
    Reliability.OFFICIAL: "official or statistical",
    Reliability.PRESS: "established press",
    Reliability.UNKNOWN: "reliability unknown",
    Reliability.VENDOR: "vendor or press wire",
    Reliability.USER_GENERATED: "user-generated",
}
FLAGS = {
    Flag.CONTESTED: "Other sources say otherwise.",
    Flag.STALE: "The period or the newest source is over 24 months old.",
    Flag.UNDATED: "Neither the claim nor its sources have a date.",
    Flag.VALUE_UNVERIFIED: "The figure is in no quote.",
}
PROMISE = "Every factual sentence traces to an exact quote in a stored source. Sources can still be wrong."
NO_QUOTE = "No quote in the sources counts for this or against it."
UNANSWERED = "The sources do not cover this question."
PARTIAL = "This report is partial: some of the work could not be done."

_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_SCALES = ((12, "trillion"), (9, "billion"), (6, "million"))


def visible(text: str) -> str:
    """Remove terminal control characters and those that XML cannot hold. Line breaks are kept."""
    return _NOT_IN_XML.sub("", without_controls(text.replace("\f", "\n").replace("\v", "\n")))


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def right_to_left(text: str) -> bool:
    """Return whether the text runs right to left, judging by its first letter as a browser does."""
    directions = (unicodedata.bidirectional(character) for character in text)
    return next((direction != "L" for direction in directions if direction in ("L", "R", "AL")), False)


def words(code: str) -> str:
    return code.replace("_", " ").capitalize()


def as_sentence(text: str) -> str:
    """Give a message a capital and a full stop."""
    text = one_line(text)
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?', '!')) else '.'}"


def kind_name(kind: str) -> str:
    return KINDS.get(kind) or words(kind)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def moment(when: datetime) -> str:
    when = when.astimezone(UTC)
    return f"{day(when)}, {when:%H:%M} UTC"


def dollars(usd: Decimal) -> str:
    return f"${usd:,.4f}" if 0 < usd < 1 else f"${usd:,.2f}"


def amount(value: Decimal, unit: str) -> str:
    """Format a figure with its unit, using "million" and the like only if no digit is lost."""
    number = f"{value.normalize():,f}"
    for power, name in _SCALES:
        if abs(value) >= 10**power and not int(value) % 10 ** (power - 3) and value == int(value):
            number = f"{value.scaleb(-power).normalize():,f} {name}"
            break
    return f"{number}%" if unit == "%" else f"{number} {one_line(unit)}".strip()


def meaning(verdict: Verdict, claims: Iterable[Claim]) -> str:
    """Explain a verdict. If evidence went unjudged, say that, and not that the sources leave the claim open."""
    if verdict is Verdict.INSUFFICIENT_EVIDENCE and any(claim.unjudged for claim in claims):
        return f"This was {UNJUDGED}: some evidence could not be judged. That does not make it false."
    return _MEANINGS[verdict]
