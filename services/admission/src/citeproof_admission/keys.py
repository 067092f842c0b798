"""Idempotency keys."""

import hashlib
import json


def digest(*parts: object) -> str:
    """The same for the same JSON, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()
