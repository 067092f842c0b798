"""One port in front of the services' replicas, routed by the route table."""

import asyncio
import socket
import threading
from itertools import count

import httpx
import uvicorn
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from citeproof_contracts.routes import service_for


class Ingress:
    def __init__(self, ports_of, **tls):
        self._ports_of = ports_of
        self._turn = count()
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._http = httpx.AsyncClient(timeout=120, trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))
        options = {"interface": "asgi3", "lifespan": "off", "log_config": None, "timeout_graceful_shutdown": 1}
        self._server = uvicorn.Server(
            uvicorn.Config(self._forward, server_header=False, date_header=False, **options, **tls)
        )
        self._thread = threading.Thread(target=lambda: asyncio.run(self._server.serve([listener])), daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()

    async def _forward(self, scope, receive, send):
        request = Request(scope, receive)
        body, ports, first = await request.body(), self._ports_of(service_for(scope["path"])), next(self._turn)
        target = scope["raw_path"].decode() + (f"?{request.url.query}" if request.url.query else "")
        response = Response(status_code=502)
        for turn in range(first, first + len(ports)):
            url = f"http://127.0.0.1:{ports[turn % len(ports)]}{target}"
            try:
                answer = await self._http.send(
                    httpx.Request(request.method, url, headers=request.headers.raw, content=body), stream=True
                )
            except httpx.TransportError:
                continue
            response = StreamingResponse(
                answer.aiter_raw(), answer.status_code, background=BackgroundTask(answer.aclose)
            )
            response.raw_headers = [pair for pair in answer.headers.raw if pair[0].lower() != b"transfer-encoding"]
            break
        await response(scope, receive, send)
