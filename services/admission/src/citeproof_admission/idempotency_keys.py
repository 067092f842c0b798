"""Idempotency keys."""

import hashlib
import json


def digest(*parts: object) -> str:
    """Return the SHA-256 of `parts` as JSON. The order of object keys does not matter."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()
