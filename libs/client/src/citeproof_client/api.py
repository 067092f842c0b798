"""The HTTP layer of the client: requests, errors and retries."""

import json
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from citeproof_client import discovery
from citeproof_contracts.errors import CiteproofError, Code, Problem
from citeproof_contracts.values import Value, storable

ResponseModel = TypeVar("ResponseModel", bound=Value)

_TIMEOUT = httpx.Timeout(300, connect=10)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_RECONNECT_WAITS = (0.1, 0.5, 1, 2)
_RETRY_FOR_SECONDS = {Code.RATE_LIMITED.value: 600, Code.QUEUE_UNAVAILABLE.value: 60}


class UnreachableError(CiteproofError):
    def __init__(self, url: httpx.URL, cause: object) -> None:
        super().__init__("unreachable", f"cannot reach citeproof at {url.scheme}://{url.netloc.decode()}: {cause}")


def path_segment(text: str) -> str:
    """Escape any text for use as one segment of a URL path."""
    return quote(text, safe="", errors="replace").replace(".", "%2E") or "%20"


class Api:
    def __init__(
        self, url: str | None = None, api_key: str = "", *, revive: Callable[[], tuple[str, str]] | None = None
    ) -> None:
        """Connect to the API. `revive`, if given, restarts a stopped server and returns its URL and key."""
        if url is None and (named := discovery.deployment()):
            url, api_key = named[0], api_key or named[1]
        elif url is None:
            revive = discovery.local_stack
            url, api_key = revive()
        self._revive = revive
        self._http = _connection(url, api_key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def call(
        self, shape: type[ResponseModel], method: str, path: str, body: object = None, **query: Any
    ) -> ResponseModel:
        """Send `body` as JSON and parse the response as `shape`. Query values of None are left out."""
        return shape.model_validate_json(self.request(method, path, body, params=query).content)

    def request(self, method: str, path: str, body: object = None, **options: Any) -> httpx.Response:
        """Send a request, passing `options` to httpx. An error response is raised as a `CiteproofError`."""
        with self.stream(method, path, body, **options) as response:
            response.read()
        return response

    @contextmanager
    def stream(self, method: str, path: str, body: object = None, **options: Any) -> Iterator[httpx.Response]:
        options["params"] = {
            name: storable(value) if isinstance(value, str) else value
            for name, value in options.get("params", {}).items()
            if value is not None
        }
        if body is not None:
            options["content"] = _json(body)
            options["headers"] = {"Content-Type": "application/json", **options.get("headers", {})}
        try:
            with closing(self._accepted(method, path, options)) as response:
                yield response
        except httpx.TransportError as error:
            raise UnreachableError(self._http.base_url, error) from error

    def _accepted(self, method: str, path: str, options: dict[str, Any]) -> httpx.Response:
        """Send a request, retrying for a limited time while it is rate-limited or the queue is unavailable."""
        started = time.monotonic()
        while not (response := self._sent(method, path, options)).is_success:
            refusal = _error_from_response(response)
            if time.monotonic() - started >= _RETRY_FOR_SECONDS.get(refusal.code, 0):
                raise refusal
            time.sleep(refusal.retry_after or 1)
        return response

    def _sent(self, method: str, path: str, options: dict[str, Any]) -> httpx.Response:
        """Send a request, retrying a few times on connection errors, as when a replica is being replaced."""
        waits = iter(_RECONNECT_WAITS)
        while True:
            try:
                return self._http.send(self._http.build_request(method, path, **options), stream=True)
            except (httpx.NetworkError, httpx.RemoteProtocolError) as error:
                if (wait := next(waits, None)) is None:
                    raise
                time.sleep(wait)
                if self._revive and isinstance(error, httpx.ConnectError):
                    self._http.base_url = httpx.URL(self._revive()[0])


def _json(body: object) -> bytes:
    """Encode a body as JSON. A lone surrogate, as in text cut inside an emoji, is escaped for the server to clean."""
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"), default=to_jsonable_python)
    return text.encode(errors="backslashreplace")


def _connection(url: str, api_key: str) -> httpx.Client:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise CiteproofError(Code.INVALID_INPUT, "CITEPROOF_URL: must be a URL that starts with http:// or https://")
    if not (api_key and api_key.isascii() and api_key.isprintable()):
        raise CiteproofError(Code.UNAUTHENTICATED, "CITEPROOF_API_KEY: set it to the API key for this URL")
    return httpx.Client(
        base_url=address,
        headers={"Authorization": f"Bearer {api_key}"},
        timeout=_TIMEOUT,
        # A proxy in the environment must not see the local stack's key and documents.
        trust_env=address.host not in _LOOPBACK,
        # Loading the trusted certificates is slow, and plain HTTP needs none.
        verify=httpx.create_ssl_context() if address.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    )


def _error_from_response(response: httpx.Response) -> CiteproofError:
    try:
        problem = Problem.model_validate_json(response.read())
    except ValidationError:
        return UnreachableError(response.url, f"got HTTP {response.status_code} from another server")
    wait = response.headers.get("Retry-After", "")
    return CiteproofError(problem.code, problem.detail, retry_after=int(wait) if wait.isdecimal() else None)
