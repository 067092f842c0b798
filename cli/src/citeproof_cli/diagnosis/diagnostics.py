"""The result of one `citeproof doctor` check."""

from enum import StrEnum
from functools import partial
from typing import NamedTuple


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


class Diagnostic(NamedTuple):
    state: Severity
    check: str
    message: str


ok, warning, fault = (partial(Diagnostic, state) for state in Severity)
