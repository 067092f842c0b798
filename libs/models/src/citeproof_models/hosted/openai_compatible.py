"""The adapter for any server with OpenAI's chat completions API, such as Ollama, vLLM, llama.cpp or OpenRouter."""

import json
import re
from collections import defaultdict
from contextlib import nullcontext
from decimal import Decimal

import httpx
from pydantic import BaseModel

from citeproof_models import provider_http
from citeproof_models.calls import OutOfMoneyError, PromptTooLongError, UnknownOutcomeError
from citeproof_models.hosted import openai_replies
from citeproof_models.hosted.openai_dialects import Adjustment, adjusted, adjustment_for
from citeproof_models.hosted.prompts import Json, Prompt
from citeproof_models.hosted.server_queue import ServerQueue
from citeproof_models.model_settings import ModelSettings
from citeproof_models.prices import TokenUsage
from citeproof_runtime.failures import RetryableError, TerminalError

# No option turns reasoning off on every server, and it uses up `max_tokens`.
REASONING_TOKENS = 2_000
_NAME = "The model server"
_PATH = "/chat/completions"
_CONNECT_SECONDS = 10
_COUNTS_THE_REPLY = re.compile(r"max_tokens|in the completion|output tokens")


class _NoRoomForReplyError(PromptTooLongError):
    """The prompt and the whole of `max_tokens` do not fit the context together, which vLLM insists on."""


class OpenAICompatibleAdapter:
    def __init__(self, settings: ModelSettings) -> None:
        key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else ""
        self._server = provider_http.ServerErrors(_NAME, "OPENAI", key)
        base = httpx.URL(settings.base_url)
        self._url = str(base.copy_with(path=base.path.rstrip("/").removesuffix(_PATH) + _PATH))
        azure_key = {"api-key": key} if "api-version" in base.params else {}
        timeout = settings.model_timeout_seconds
        self._queue = ServerQueue(settings.model_concurrency, timeout) if settings.self_hosted else None
        self._client = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {key}", **azure_key} if key else {},
            timeout=httpx.Timeout(None if self._queue else timeout, connect=_CONNECT_SECONDS),
            trust_env=not settings.self_hosted,
        )
        self._adjustments_by_model: defaultdict[str, set[Adjustment]] = defaultdict(set)

    def structured(self, prompt: Prompt, shape: type[BaseModel]) -> Json:
        """Build a request for JSON. The schema goes in the prompt too, as servers enforce it without showing it."""
        schema = shape.model_json_schema()
        system = f"{prompt.system}\nReply with JSON of this schema: {json.dumps(schema, separators=(',', ':'))}"
        return {
            "model": prompt.model,
            "max_tokens": prompt.max_tokens + REASONING_TOKENS,
            "temperature": 0,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": prompt.text}],
            "response_format": {"type": "json_schema", "json_schema": {"name": prompt.task.value, "schema": schema}},
        }

    async def send(self, request: Json) -> Json:
        try:
            return await self._send_in_dialect(request)
        except _NoRoomForReplyError:
            return await self._send_in_dialect({**request, "max_tokens": request["max_tokens"] - REASONING_TOKENS})

    async def _send_in_dialect(self, request: Json) -> Json:
        """Send the request, changing whichever option the server refuses. Changes that work are kept for the model."""
        known = self._adjustments_by_model[request["model"]]
        made = set(known)
        while True:
            try:
                body = await self._post(adjusted(request, made))
            except (TerminalError, RetryableError) as error:
                # Some servers and proxies report an option that they do not know with status 500.
                if (adjustment := adjustment_for(str(error), made)) is None:
                    raise
                made.add(adjustment)
            else:
                known |= made
                return body

    async def _post(self, request: Json) -> Json:
        try:
            async with self._queue.call() if self._queue else nullcontext():
                response = await provider_http.post(self._client, self._url, provider=_NAME, json=request)
        except TimeoutError as error:
            raise provider_http.transport_error(_NAME, error, sent=True) from error
        if not response.is_success:
            raise self._refusal(response.status_code, response.text, response.headers)
        if provider_http.is_web_page(response.headers):
            raise self._server.web_page_error()
        try:
            body = dict(response.json())
        except (ValueError, TypeError):
            raise UnknownOutcomeError(f"{_NAME} answered with no JSON") from None
        if reported := openai_replies.error_in(body):
            code = str(reported.get("code"))
            status = int(code) if code.isdecimal() else httpx.codes.BAD_GATEWAY
            raise self._refusal(status, json.dumps(reported), response.headers)
        return body

    def _refusal(self, status: int, message: str, headers: httpx.Headers) -> Exception:
        if status == httpx.codes.PAYMENT_REQUIRED or "insufficient_quota" in message:
            return OutOfMoneyError()
        error = self._server.refusal(status, message, headers)
        overflows = status == httpx.codes.BAD_REQUEST and isinstance(error, PromptTooLongError)
        return _NoRoomForReplyError() if overflows and _COUNTS_THE_REPLY.search(message) else error

    def usage(self, body: Json) -> TokenUsage | None:
        return openai_replies.usage(body)

    def stated_cost(self, body: Json) -> Decimal | None:
        return openai_replies.stated_cost(body)

    def text(self, request: Json, body: Json) -> str:
        return openai_replies.answer_text(request, body)

    async def close(self) -> None:
        await self._client.aclose()
