"""An OpenAI-compatible server on loopback. A reply is a completion's body, whole or in part, or a Failure."""

import json
from decimal import Decimal

from tests.fakes.answers import default_answer
from tests.fakes.model_server import Failure, ModelServer, tokens

MODEL = "fake-chat"
RATES = {"input": 1, "output": 4}
CONTEXT_TOKENS = 32_000


def text_reply(answer, finish_reason="stop"):
    content = answer if isinstance(answer, str) else json.dumps(answer)
    return {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}]}


class FakeOpenAI(ModelServer):
    @property
    def environment(self):
        return {
            "CITEPROOF_MODEL": "openai-compatible",
            "CITEPROOF_MODEL_NAME": MODEL,
            "CITEPROOF_MODEL_PRICES": json.dumps({MODEL: RATES}),
            "OPENAI_BASE_URL": f"{self.url}/v1",
        }

    def answer(self, path, headers, body):
        read = sum(tokens(message["content"]) for message in body["messages"])
        reply = _refusal(path, body, read) or self.chosen(body) or _default(body)
        if isinstance(reply, Failure):
            error = {"message": reply.message, "type": reply.type, "code": reply.code}
            return reply.status, reply.headers, json.dumps({"error": error})
        counted = {"prompt_tokens": read, "completion_tokens": tokens(reply.get("choices", ""))}
        usage = reply.get("usage") or counted
        usd = Decimal(usage["prompt_tokens"] * RATES["input"] + usage["completion_tokens"] * RATES["output"]) / 10**6
        self.charge(usage["prompt_tokens"], usd)
        return 200, {}, json.dumps({"object": "chat.completion", "model": body["model"], "usage": usage, **reply})


def _refusal(path, body, read):
    if path != "/v1/chat/completions" or body["model"] != MODEL:
        return Failure(404, "not_found_error", f"model '{body['model']}' not found")
    if read > CONTEXT_TOKENS:
        return Failure(400, "invalid_request_error", f"This model's maximum context length is {CONTEXT_TOKENS} tokens")
    if not {"name", "schema"} <= body["response_format"]["json_schema"].keys():
        return Failure(400, "invalid_request_error", "json_schema needs a name and a schema")
    return None


def _default(body):
    return text_reply(default_answer(body["response_format"]["json_schema"]["schema"], body["messages"][-1]["content"]))
