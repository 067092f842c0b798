"""Bounds the memory that open requests hold while they wait, however many arrive."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from citeproof_contracts.errors import CiteproofError, Code

_TOTAL_BYTES = 60_000_000
# The last fifth is kept for senders that hold little, so that one cannot shut out the others.
_SHARED_BYTES, _LITTLE_BYTES = _TOTAL_BYTES * 4 // 5, 1_000_000
_REQUEST_BYTES = 60_000
# A small body is parsed at once, to as much as 25 times its size. Of a larger one, the server buffers only so much.
_PARSED_FACTOR, _MOST_FOR_A_BODY = 25, 400_000


class OpenRequests:
    def __init__(self) -> None:
        self._total = 0
        self._by_sender: Counter[str] = Counter()

    @contextmanager
    def holding(self, sender: str, body_bytes: int | None) -> Iterator[None]:
        """Count a request until the block ends, or raise if there is no room. `body_bytes` is None if not declared."""
        body = _MOST_FOR_A_BODY if body_bytes is None else min(body_bytes * _PARSED_FACTOR, _MOST_FOR_A_BODY)
        size = _REQUEST_BYTES + body
        if self._total + size > (_TOTAL_BYTES if self._by_sender[sender] < _LITTLE_BYTES else _SHARED_BYTES):
            raise CiteproofError(Code.RATE_LIMITED, "too many requests are open at once", retry_after=1)
        self._total += size
        self._by_sender[sender] += size
        try:
            yield
        finally:
            self._total -= size
            self._by_sender[sender] -= size
            if not self._by_sender[sender]:
                del self._by_sender[sender]
