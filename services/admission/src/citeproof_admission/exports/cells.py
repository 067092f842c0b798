"""A sheet's columns as typed values, one for each row."""

from datetime import date
from decimal import Decimal
from itertools import chain
from unicodedata import normalize

from citeproof_admission.exports.dates import DateParser
from citeproof_admission.exports.numbers import NumberParser, currency_in
from citeproof_admission.exports.sheet import Sheet, invalid_export
from citeproof_contracts.exports import ExportLocale
from citeproof_contracts.values import without_controls

_AMOUNTS = ("total", "subtotal", "discount", "refunded", "price", "compare_at", "cost", "rating")
_NOT_STOCKED = "not stocked"


def _currency(cell: str) -> str:
    code = currency_in(f"{cell.upper()} 0")
    if not code:
        raise ValueError("is not a currency's code, such as USD")
    return code


class Cells:
    def __init__(self, sheet: Sheet, spelling: ExportLocale) -> None:
        self._sheet, self._spelling = sheet, spelling
        self.lines = sheet.lines
        self.columns = sheet.columns.keys()
        amounts = chain.from_iterable(sheet.columns[name].cells for name in _AMOUNTS if name in sheet.columns)
        self._numbers = NumberParser(spelling.decimal) if spelling.decimal else NumberParser.inferred_from(amounts)

    def texts(self, column: str) -> list[str]:
        return self._sheet.read(column, lambda cell: normalize("NFC", without_controls(cell)), "")

    def words(self, column: str) -> list[str]:
        return self._sheet.read(column, str.casefold, "")

    def amounts(self, column: str) -> list[Decimal | None]:
        return self._sheet.read(column, self._numbers.amount, None)

    def counts(self, column: str) -> list[int | None]:
        def count(cell: str) -> int | None:
            return None if cell.casefold() == _NOT_STOCKED else self._numbers.count(cell)

        return self._sheet.read(column, count, None)

    def days(self, column: str) -> list[date | None]:
        order = self._spelling.dates
        days = DateParser(order) if order else DateParser.inferred_from(self._sheet.columns[column].cells)
        return self._sheet.read(column, days.day, None)

    def currencies(self, amount: str) -> list[str]:
        """Return each row's currency, from the currency column or else from the symbol beside its amount."""
        signs = self._sheet.read(amount, currency_in, "")
        return [code or sign for code, sign in zip(self._sheet.read("currency", _currency, ""), signs, strict=True)]

    def missing_cell_error(self, row: int, column: str) -> Exception:
        return invalid_export(f"line {self.lines[row]} has no `{self._sheet.columns[column].name}`")
