"""Idempotency keys."""

import hashlib
import json

from citeproof_contracts.documents import CorpusRow
from citeproof_contracts.kinds.scope import Input
from citeproof_contracts.runs import Depth

_CHARACTERS_AT_ONCE = 1 << 20


def _as_json(value: object) -> object:
    return value.model_dump(mode="json", exclude_defaults=True) if isinstance(value, CorpusRow) else str(value)


_ENCODER = json.JSONEncoder(sort_keys=True, default=_as_json)


def request_digest(depth: Depth, request: Input) -> str:
    """Return the hash of a request without its uploads. Its documents are copied only one at a time."""
    fields = request.model_dump(mode="json", exclude={"uploads", "documents"}, exclude_defaults=True)
    return digest(
        request.kind, depth, fields if request.documents is None else fields | {"documents": request.documents}
    )


def digest(*parts: object) -> str:
    """Return the SHA-256 of `parts` as JSON. The order of object keys does not matter."""
    sha256 = hashlib.sha256()
    # Piece by piece, since a request of 20 MB may be three times that once it is escaped.
    for piece in _ENCODER.iterencode(parts):
        for start in range(0, len(piece), _CHARACTERS_AT_ONCE):
            sha256.update(piece[start : start + _CHARACTERS_AT_ONCE].encode())
    return sha256.hexdigest()
