"""Identifiers."""

import secrets
import time


def new_id() -> str:
    """32 hex digits that sort by time, which keeps index writes on the last page."""
    return f"{time.time_ns() // 1_000_000:012x}{secrets.token_hex(10)}"
