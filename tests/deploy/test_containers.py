import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.support.containers import engine_answers


class Engine(BaseHTTPRequestHandler):
    """Answers the two requests with which Docker's client greets an engine."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"OK" if self.path.endswith("/_ping") else json.dumps({"ApiVersion": "1.45"}).encode())


def test_containers_are_the_default_only_where_an_engine_answers(monkeypatch, tmp_path):
    monkeypatch.delenv("DOCKER_HOST", raising=False)
    assert not engine_answers(tmp_path / "docker.sock")
    with HTTPServer(("127.0.0.1", 0), Engine) as engine:
        threading.Thread(target=engine.serve_forever, daemon=True).start()
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{engine.server_port}")
        assert engine_answers()
        engine.shutdown()
    assert not engine_answers()
