"""The base of the fake model servers: scripted replies, and their own tally of what was billed."""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from decimal import Decimal

from tests.fakes.server import Server


@dataclass(frozen=True)
class Failure:
    """An error status. It is not billed."""

    status: int
    type: str = "api_error"
    message: str = "Something went wrong"
    headers: dict = field(default_factory=dict)
    code: str | None = None


def tokens(value):
    """Four characters a token, which is about right for English."""
    return -(-len(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)) // 4)


class ModelServer(Server):
    """Replies come from `script(...)` in order, then from `respond(body)` unless it gives None, then by default.

    A scripted reply may be a function of the request's body. It runs on the request's own thread, so it may block.
    """

    def __init__(self):
        super().__init__()
        self.requests, self.charges = [], []
        self.prompt_tokens = 0
        self.respond = lambda body: None
        self._script, self._lock = deque(), threading.Lock()

    def handle(self, request):
        self.requests.append(body := request.json)
        return self.answer(request.path, request.headers, body)

    @property
    def bill(self):
        return sum(self.charges, Decimal(0))

    def script(self, *replies):
        self._script.extend(replies)

    def chosen(self, body):
        with self._lock:
            reply = self._script.popleft() if self._script else self.respond
        return reply(body) if callable(reply) else reply

    def charge(self, prompt_tokens, usd):
        with self._lock:
            self.prompt_tokens += prompt_tokens
            self.charges.append(usd)

    def answer(self, path, headers, body):
        """The status, headers and text of the response."""
        raise NotImplementedError
