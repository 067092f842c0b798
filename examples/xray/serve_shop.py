"""Serves the invented shop in `site/` on a free port of this machine, and prints its address."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=Path(__file__).with_name("site")))
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
