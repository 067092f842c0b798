"""The base of every fake: an HTTP server on loopback, on its own thread."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    headers: object
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """A fake HTTP server. Each address in 127.0.0.0/8 counts as a separate publisher."""

    def __init__(self, host="127.0.0.1", tls=None):
        self.host, self._tls = host, tls

    def __enter__(self):
        self._server = _Server((self.host, 0), _Handler)
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self._server.fake, self.port = self, self._server.server_port
        self.url = f"http://{self.host}:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def handle(self, request):
        """The status, headers and body of the response. A body that is neither text nor bytes is sent as JSON."""
        raise NotImplementedError


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def server_bind(self):
        """Bind without the DNS lookup that HTTPServer makes."""
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def handle_error(self, request, client_address):
        """Ignore errors, since tests kill clients in the middle of a call."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        try:
            status, headers, body = self.server.fake.handle(Request(self.command, self.path, self.headers, sent))
        except Exception as error:
            status, headers, body = 418, {}, {"error": {"message": f"the fake server failed: {error!r}"}}
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(body), **headers}.items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass
