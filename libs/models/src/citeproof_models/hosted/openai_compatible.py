"""The adapter for any server with OpenAI's chat completions API, such as Ollama, vLLM or llama.cpp."""

import json
import re

import httpx
from pydantic import BaseModel, ValidationError

from citeproof_contracts.values import Value
from citeproof_models import provider_http
from citeproof_models.calls import OutOfMoneyError, UnknownOutcomeError
from citeproof_models.hosted.prompts import CUT_OFF, MALFORMED, REFUSED, Json, Prompt
from citeproof_models.model_settings import ModelSettings
from citeproof_models.prices import TokenUsage
from citeproof_runtime.failures import SoftError

# No option turns reasoning off on every server, and it uses up `max_tokens`.
REASONING_TOKENS = 2_000
_NAME = "The model server"
_TOO_LONG = re.compile(r"context.(length|size|window)", re.IGNORECASE)
_UNFINISHED = {"length": CUT_OFF, "content_filter": REFUSED}
# A server that does not enforce the schema may leave the model's reasoning, or a code fence, around the JSON.
_WRAPPING = re.compile(r"\A\s*(<think>.*?</think>\s*)?(```(json)?)?|```\s*\Z", re.DOTALL)


class _Message(Value):
    content: str | None = None
    refusal: str | None = None


class _Choice(Value):
    message: _Message
    finish_reason: str | None = None


class _TokenCounts(Value):
    prompt_tokens: int
    completion_tokens: int


class OpenAICompatibleAdapter:
    def __init__(self, choice: ModelSettings) -> None:
        key = choice.openai_api_key.get_secret_value() if choice.openai_api_key else ""
        self._server = provider_http.ServerErrors(_NAME, "OPENAI", key)
        self._url = f"{choice.base_url}/chat/completions"
        self._client = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(choice.model_timeout_seconds, connect=10),
            trust_env=not choice.self_hosted,
        )

    def structured(self, prompt: Prompt, shape: type[BaseModel]) -> Json:
        """Build a request for JSON. The schema goes in the prompt too, as servers enforce it without showing it."""
        schema = shape.model_json_schema()
        system = f"{prompt.system}\nReply with JSON of this schema: {json.dumps(schema, separators=(',', ':'))}"
        return {
            "model": prompt.model,
            "max_tokens": prompt.max_tokens + REASONING_TOKENS,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": prompt.text}],
            "response_format": {"type": "json_schema", "json_schema": {"name": prompt.task.value, "schema": schema}},
        }

    async def send(self, request: Json) -> Json:
        response = await provider_http.post(self._client, self._url, provider=_NAME, json=request)
        status = response.status_code
        if not response.is_success:
            if status == 402 or "insufficient_quota" in response.text:
                raise OutOfMoneyError()
            too_long = bool(_TOO_LONG.search(response.text))
            raise self._server.refusal(status, response.text, response.headers, too_long=too_long)
        if provider_http.is_web_page(response.headers):
            raise self._server.web_page_error()
        try:
            return dict(response.json())
        except (ValueError, TypeError):
            raise UnknownOutcomeError(f"{_NAME} answered with no JSON") from None

    def usage(self, body: Json) -> TokenUsage | None:
        try:
            counts = _TokenCounts.model_validate(body.get("usage"))
        except ValidationError:
            return None
        return TokenUsage(input_tokens=counts.prompt_tokens, output_tokens=counts.completion_tokens)

    def text(self, body: Json) -> str:
        try:
            choice = _Choice.model_validate(body["choices"][0])
        except (LookupError, TypeError, ValidationError):
            raise SoftError(MALFORMED) from None
        if reason := REFUSED if choice.message.refusal else _UNFINISHED.get(choice.finish_reason or ""):
            raise SoftError(reason)
        return _WRAPPING.sub("", choice.message.content or "")

    async def close(self) -> None:
        await self._client.aclose()
