"""An OpenAI-compatible server on loopback. A reply is a completion's body, whole or in part, or a Failure.

The subclasses behave as particular servers are known to.
"""

import json
import threading
import time
from decimal import Decimal

from tests.fakes.answers import default_answer
from tests.fakes.model_server import Failure, ModelServer, tokens

MODEL = "fake-chat"
RATES = {"input": 1, "output": 4}


def text_reply(answer, finish_reason="stop"):
    content = answer if isinstance(answer, str) else json.dumps(answer)
    return {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}]}


def prompt_tokens(body):
    return sum(tokens(message["content"]) for message in body["messages"])


def _invalid(message, status=400):
    return Failure(status, "invalid_request_error", message)


class FakeOpenAI(ModelServer):
    base_path, query = "/v1", ""
    context_tokens = 32_000

    @property
    def environment(self):
        return {
            "CITEPROOF_MODEL": "openai-compatible",
            "CITEPROOF_MODEL_NAME": MODEL,
            "CITEPROOF_MODEL_PRICES": json.dumps({MODEL: RATES}),
            "OPENAI_BASE_URL": self.url + self.base_path + self.query,
        }

    def handle(self, request):
        if request.target != f"{self.base_path}/chat/completions{self.query}" or request.json["model"] != MODEL:
            self.requests.append(request.json)
            return self.error(Failure(404, "not_found_error", f"model '{request.json['model']}' not found"))
        return super().handle(request)

    def answer(self, path, headers, body):
        reply = self.refusal(headers, body) or self.chosen(body) or self.default_reply(body)
        if isinstance(reply, Failure):
            return self.error(reply)
        counted = {"prompt_tokens": self.tokens_read(body), "completion_tokens": tokens(reply.get("choices", ""))}
        usage = reply.get("usage") or counted
        usd = Decimal(usage["prompt_tokens"] * RATES["input"] + usage["completion_tokens"] * RATES["output"]) / 10**6
        self.charge(usage["prompt_tokens"], usd)
        return 200, {}, json.dumps({"object": "chat.completion", "model": body["model"], "usage": usage, **reply})

    def error(self, failure):
        error = {"message": failure.message, "type": failure.type, "code": failure.code}
        return failure.status, failure.headers, {"error": error}

    def refusal(self, headers, body):
        if self.tokens_read(body) > self.context_tokens:
            return _invalid(f"This model's maximum context length is {self.context_tokens} tokens")
        wanted = body.get("response_format", {})
        if wanted.get("type") == "json_schema" and not {"name", "schema"} <= wanted["json_schema"].keys():
            return _invalid("json_schema needs a name and a schema")
        return None

    def tokens_read(self, body):
        return prompt_tokens(body)

    def default_reply(self, body):
        system, user = (message["content"] for message in body["messages"])
        return text_reply(default_answer(json.loads(system.rpartition("schema: ")[2]), user))


class FakeAzureGpt5(FakeOpenAI):
    """A GPT-5 model on Azure."""

    base_path, query = "/openai/deployments/chat", "?api-version=2025-04-01-preview"
    key = "0123456789abcdef"

    @property
    def environment(self):
        return {**super().environment, "OPENAI_API_KEY": self.key}

    def refusal(self, headers, body):
        if headers.get("api-key") != self.key:
            return Failure(401, message="Access denied due to invalid subscription key or wrong API endpoint.")
        if "max_tokens" in body:
            return _invalid(
                "Unsupported parameter: 'max_tokens' is not supported with this model. "
                "Use 'max_completion_tokens' instead."
            )
        if body.get("temperature", 1) != 1:
            return _invalid("Unsupported value: 'temperature' does not support 0 with this model.")
        return super().refusal(headers, body)


class FakeWithoutSchemas(FakeOpenAI):
    """A server that takes only these `formats`, and whose model then writes words around its JSON."""

    formats, status = ("json_object",), 400

    def refusal(self, headers, body):
        if "response_format" in body and body["response_format"]["type"] not in self.formats:
            return _invalid("This response_format type is unavailable now", self.status)
        return super().refusal(headers, body)

    def default_reply(self, body):
        answer = super().default_reply(body)["choices"][0]["message"]["content"]
        return text_reply(f"Here it is:\n```json\n{answer}\n```\nAnything else?")


class FakeVllm(FakeOpenAI):
    """vLLM, which wants room in its context for the whole of `max_tokens`."""

    context_tokens = 2_048

    def refusal(self, headers, body):
        if body["max_tokens"] > self.context_tokens:
            return _invalid(f"max_tokens={body['max_tokens']} cannot be greater than max_model_len=2048.")
        if prompt_tokens(body) > self.context_tokens:
            return _invalid("The decoder prompt is longer than the maximum model length. Raise `max_model_len`.")
        if prompt_tokens(body) + body["max_tokens"] > self.context_tokens:
            return _invalid(
                "'max_tokens' or 'max_completion_tokens' is too large. This model's maximum context length is 2048."
            )
        return None


class FakeOllama(FakeOpenAI):
    """Ollama: one request at a time, and a prompt that is too long loses its start without a word.

    Recent versions keep half of the context and two tokens. Older ones fill the context.
    """

    context_tokens, tokens_kept = 4_096, 2_050
    seconds_per_request = 0

    def __init__(self):
        super().__init__()
        self._busy = threading.Lock()

    def answer(self, path, headers, body):
        with self._busy:
            time.sleep(self.seconds_per_request)
            return super().answer(path, headers, body)

    def tokens_read(self, body):
        return self.tokens_kept if prompt_tokens(body) > self.context_tokens else prompt_tokens(body)


class FakeOpenRouter(FakeOpenAI):
    """OpenRouter, which has already sent HTTP 200 by the time that the provider behind it fails."""

    def error(self, failure):
        status = 200 if failure.status >= 429 else failure.status
        return status, failure.headers, {"error": {"code": failure.status, "message": failure.message}}
