"""The result of one `citeproof doctor` check."""

from enum import StrEnum
from functools import partial
from typing import NamedTuple


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


class Note(NamedTuple):
    state: State
    check: str
    message: str


ok, warning, fault = (partial(Note, state) for state in State)
