"""What the fake model servers share: a thread on loopback, a script, and a bill of their own."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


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


class ModelServer:
    """Replies come from `script(...)` in order, then from `respond(body)` unless it gives None, then by default.

    A scripted reply may be a function of the request's body. It runs on the request's own thread, so it may block.
    """

    def __init__(self):
        self.requests, self.charges = [], []
        self.prompt_tokens = 0
        self.respond = lambda body: None
        self._script, self._lock = deque(), threading.Lock()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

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


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """Tests kill clients in the middle of a call."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.fake.requests.append(body)
        try:
            status, headers, text = self.server.fake.answer(self.path, self.headers, body)
        except Exception as error:
            status, headers, text = 418, {}, json.dumps({"error": {"message": f"the fake server failed: {error!r}"}})
        content = text.encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(content), **headers}.items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
