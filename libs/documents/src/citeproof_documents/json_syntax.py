"""Telling a broken JSON file from JSON Lines, and saying where it breaks."""

import json
import re

# An array of objects, or an object laid out over several lines, perhaps under comments or in a code fence.
_VALUE_START = re.compile(r"(?:\s*(?://|#|```).*\n)*+\s*(?:\[\s*\{|\{\s*\n\s*\")")


def starts_one_value(text: str) -> bool:
    """Return whether the text is meant as one JSON value, and not as one on each line."""
    return bool(_VALUE_START.match(text))


def syntax_fault(error: json.JSONDecodeError) -> str:
    return f"is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
