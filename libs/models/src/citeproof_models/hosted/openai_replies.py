"""Parsing of chat completions from OpenAI-compatible servers."""

import json
import re
from decimal import Decimal

from pydantic import AliasPath, Field, ValidationError

from citeproof_contracts.values import Value
from citeproof_models.calls import PromptTooLongError
from citeproof_models.hosted.prompts import CUT_OFF, MALFORMED, REFUSED, Json
from citeproof_models.prices import TokenUsage
from citeproof_runtime.failures import SoftError

_UNFINISHED = {"length": CUT_OFF, "content_filter": REFUSED}
# The pieces that common tokenizers never merge: a word with the mark before it, three digits, a run of marks. Scripts
# without spaces take at least a token for three characters.
_TOKEN = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,3}|[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")
_TOKEN_COUNT_MARGIN = 0.75
# No server runs with a smaller context, so a lower count is a placeholder and says nothing.
_SMALLEST_CONTEXT = 512
# Ollama cuts a prompt to half of the context and two tokens. Older versions cut it to the whole context.
_CUT_LENGTHS = {length for power in range(11, 21) for length in (2**power, 2**power // 2 + 2)}


class _Part(Value):
    text: str = ""


class _Message(Value):
    content: str | tuple[_Part, ...] | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(Value):
    message: _Message
    finish_reason: str | None = None


class _TokenCounts(Value):
    prompt_tokens: int
    completion_tokens: int
    cached: int | None = Field(default=None, validation_alias=AliasPath("prompt_tokens_details", "cached_tokens"))


class _Bill(Value):
    """OpenRouter's bill. With the customer's own key (`is_byok`), the provider behind it bills separately."""

    cost: Decimal = Field(ge=0)
    is_byok: bool | None = None
    upstream: Decimal | None = Field(
        default=None, ge=0, validation_alias=AliasPath("cost_details", "upstream_inference_cost")
    )


def usage(body: Json) -> TokenUsage | None:
    try:
        counts = _TokenCounts.model_validate(body.get("usage"))
    except ValidationError:
        return None
    cached = min(counts.cached or 0, counts.prompt_tokens)
    return TokenUsage(
        input_tokens=counts.prompt_tokens, output_tokens=counts.completion_tokens, cache_read_tokens=cached
    )


def stated_cost(body: Json) -> Decimal | None:
    try:
        bill = _Bill.model_validate(body.get("usage"))
    except ValidationError:
        return None
    return bill.cost + (bill.upstream if bill.is_byok and bill.upstream else 0)


def error_in(body: Json) -> Json | None:
    """Return the error that a body with HTTP status 200 reports, if any."""
    match body:
        case {"error": dict(error)} | {"choices": [{"error": dict(error)}, *_]} if error:
            return error
        case {"error": str(message)} if message:
            return {"message": message}
        case {"choices": [{"finish_reason": "error"}, *_]}:
            return {"message": "the reply broke off"}
    return None


def answer_text(request: Json, body: Json) -> str:
    """Return the JSON that the model answered with. Raise SoftError unless it read the whole prompt and finished."""
    try:
        choice = _Choice.model_validate(body["choices"][0])
    except (LookupError, TypeError, ValidationError):
        raise SoftError(MALFORMED) from None
    message, used = choice.message, usage(body)
    if used and _prompt_was_cut(request, body, used.input_tokens):
        raise PromptTooLongError()
    if used and choice.finish_reason == "length" and used.output_tokens < request["max_tokens"]:
        # The model stopped short of its allowance, so the context was full.
        raise PromptTooLongError()
    if reason := REFUSED if message.refusal else _UNFINISHED.get(choice.finish_reason or ""):
        raise SoftError(reason)
    content = "".join(part.text for part in message.content) if isinstance(message.content, tuple) else message.content
    if content and content.strip():
        return json_in(content)
    # LM Studio can return the answer as reasoning. That is used only whole, since reasoning also holds drafts.
    return message.reasoning_content or message.reasoning or ""


def json_in(content: str) -> str:
    """Return the JSON object without the reasoning, words or code fence that a model may put around it."""
    try:
        json.loads(content)
    except ValueError:
        # Some chat templates open the reasoning themselves, so that the reply has only its closing tag.
        _, closed, after = content.partition("</think>")
        answer = after if closed else content.partition("<think>")[0]
        return answer[answer.find("{") : answer.rfind("}") + 1]
    return content


def _prompt_was_cut(request: Json, body: Json, tokens_read: int) -> bool:
    """Return whether the server dropped part of the prompt, which Ollama does without an error.

    The signs are a count too low for the text, or a count of exactly a length that Ollama cuts to.
    """
    if tokens_read < _SMALLEST_CONTEXT:
        return False
    fewest = sum(len(_TOKEN.findall(message["content"])) for message in request["messages"])
    may_be_ollama = body.get("system_fingerprint") in (None, "fp_ollama")
    return tokens_read < fewest * _TOKEN_COUNT_MARGIN or (may_be_ollama and tokens_read in _CUT_LENGTHS)
