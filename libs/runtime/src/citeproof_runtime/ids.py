"""Identifiers."""

import secrets
import time
from collections.abc import Callable


def new_id(bits: Callable[[int], int] = secrets.randbits) -> str:
    """Return 32 hex digits that sort by time, which keeps index writes on the last page."""
    return f"{time.time_ns() // 1_000_000:012x}{bits(80):020x}"
