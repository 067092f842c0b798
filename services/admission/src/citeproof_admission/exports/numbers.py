"""Parse amounts as spreadsheets in any country write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Self
from unicodedata import normalize

from citeproof_contracts.exports import DecimalMark
from citeproof_documents.decimal_marks import marks_shown_by, readings

_MONEY = r"(?:[A-Z]{3}|[A-Z]{0,2}\$|[€£¥₹])"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-−–+])? ?(?P<before>{_MONEY})? ?(?P<inner>[-−–])?"
    rf"(?P<digits>[.,]?\d[\d.,'’ ]{{0,24}}?)(?P<power>[eE][-+]?\d\d?)? ?(?P<after>{_MONEY})?(?P<trailing>-)?(?(open)\))"
)
_SYMBOLS = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "R$": "BRL"}
_MAX_AMOUNT = 10**11
_MAX_DECIMALS = 6


def _candidates(cell: str) -> dict[DecimalMark, Decimal]:
    """Return the cell's value under each decimal mark that fits it."""
    if not (amount := _AMOUNT.fullmatch(normalize("NFKC", cell))):
        return {}
    negative = amount["open"] or amount["inner"] or amount["trailing"] or amount["sign"] not in (None, "+")
    return {mark: Decimal(f"-{plain}" if negative else plain) for mark, plain in readings(_number(amount)).items()}


def _number(amount: re.Match[str]) -> str:
    return amount["digits"] + (amount["power"] or "")


def currency_in(cell: str) -> str:
    """Return the currency that an amount names. A bare `$` or `¥` names none."""
    amount = _AMOUNT.fullmatch(cell)
    sign = (amount and (amount["before"] or amount["after"])) or ""
    return _SYMBOLS.get(sign, sign if sign.isalpha() else "")


@dataclass(frozen=True)
class NumberParser:
    """Parse a file's amounts. An ambiguous one, like `1,250`, takes the decimal mark that the others show."""

    mark: DecimalMark | None

    @classmethod
    def inferred_from(cls, cells: Iterable[str]) -> Self:
        amounts = (_AMOUNT.fullmatch(normalize("NFKC", cell)) for cell in cells)
        marks = marks_shown_by(_number(amount) for amount in amounts if amount)
        return cls(marks.pop() if len(marks) == 1 else None)

    def amount(self, cell: str) -> Decimal:
        candidates = _candidates(cell)
        values = {candidates[self.mark]} if self.mark in candidates else set(candidates.values())
        if not values:
            raise ValueError("is not a number")
        if len(values) > 1:
            either = " or ".join(f"{value.normalize():f}" for value in sorted(values))
            raise ValueError(f"could be {either}: say which with `--decimal point` or `--decimal comma`")
        if abs(value := values.pop()) >= _MAX_AMOUNT:
            raise ValueError("is too large to be an amount")
        # A spreadsheet saves 59.9 as 59.899999999999999.
        return Decimal(f"{round(value, _MAX_DECIMALS).normalize() + 0:f}")

    def count(self, cell: str) -> int:
        value = self.amount(cell)
        if value != int(value):
            raise ValueError("is not a whole number")
        return int(value)
