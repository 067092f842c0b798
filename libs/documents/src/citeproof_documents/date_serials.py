"""Dates that a sheet or an export holds as a spreadsheet's serial numbers, with no date format."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

# "Start date" and "OrderDate" name a date. "Sales to date" and "Visitors per day" do not.
_DATE_NAME = re.compile(
    r"(?i:^(?:date|fecha)(?![a-z])|^day$|(?<![a-z])(?<!\bto[ _-])(?:date|dob|deadline)$|datum$|ed[ _](?:on|at)$)"
    r"|[a-z](?<!To)Date$"
)
_EVENT_NAME = re.compile(
    r"(?i)[a-z]{3,}ed|start|end|due|since|from|until|born|expiry|month|period|[a-z]+ing[ _]day|birthday"
)
# A spreadsheet counts days from here. These serial numbers are the years 1927 to 2064.
_EPOCH = date(1899, 12, 30)
_SERIAL = re.compile(r"[1-5]\d{4}(?:\.\d+)?")
_REMARK = re.compile(r" *[(\[].*|[:*]$")
_DIGIT = re.compile(r"\d")


def with_dates(name: str, cells: Sequence[str]) -> Sequence[str]:
    """Write out the dates of the column or row with this name. Where the name leaves doubt, keep the numbers too."""
    if not all(_SERIAL.fullmatch(cell) for cell in cells if _DIGIT.search(cell)):
        return cells
    name = _REMARK.sub("", name)
    if not (is_date := _DATE_NAME.search(name)) and not _EVENT_NAME.fullmatch(name):
        return cells
    # Only a date of birth is likely to be before 1954.
    if not is_date and any(cell < "2" for cell in cells if _SERIAL.fullmatch(cell)):
        return cells
    form = "{day}" if is_date else "{serial} ({day})"
    return [
        form.format(serial=cell, day=_EPOCH + timedelta(int(float(cell)))) if _SERIAL.fullmatch(cell) else cell
        for cell in cells
    ]
