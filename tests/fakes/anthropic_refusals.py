"""The requests that Claude's API answers with 400, and its prices."""

import re
from decimal import Decimal

# USD per million tokens: input, output and cache read.
_PRICES = {
    "opus-5-6 opus-5-5": "4 20 0.2",
    "sonnet-5-6 sonnet-5-5": "2 10 0.1",
    "haiku-5-5": "0.1 0.5 0.01",
    "fable-5-2": "8 40 0.2",
    "opus-5 opus-4-6 opus-4-7 opus-4-8": "5 25 0.5",
    "sonnet-5": "2 10 0.2",
    "sonnet-4-6 sonnet-4-5 sonnet-4": "3 15 0.3",
    "haiku-4-5": "1 5 0.1",
}
PRICES = {name: [*map(Decimal, rates.split())] for names, rates in _PRICES.items() for name in names.split()}
_ALWAYS_THINKS = {"opus-5-6", "opus-5-5", "sonnet-5-6", "sonnet-5-5", "fable-5-2"}
_NO_EFFORT = {"haiku-4-5", "sonnet-4-5", "sonnet-4"}
_UNSUPPORTED = {"oneOf", "not", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_UNSUPPORTED |= {"minLength", "maxLength", "maxItems"}


def family(model):
    return re.sub(r"^claude-|-\d{8}$", "", model)


def cost(model, usage):
    rate_in, rate_out, rate_read = PRICES[family(model)]
    fresh, read = usage["input_tokens"], usage.get("cache_read_input_tokens", 0)
    written = usage.get("cache_creation_input_tokens", 0)
    usd = (fresh + written * Decimal("1.25")) * rate_in + read * rate_read + usage["output_tokens"] * rate_out
    usd *= 5 if family(model) == "haiku-5-5" and fresh + read + written > 100_000 else 1
    return usd / 10**6 + Decimal("0.01") * usage.get("server_tool_use", {}).get("web_search_requests", 0)


def blocks_of(body, role):
    contents = [message["content"] for message in body["messages"] if message["role"] == role]
    return [block for content in contents for block in content if not isinstance(content, str)]


def validation_error(body):
    name, output, tools = family(body["model"]), body.get("output_config", {}), body.get("tools", [])
    thinking, given = body.get("thinking", {}).get("type"), blocks_of(body, "user")
    cites = any(item.get("citations") == {"enabled": True} for item in [*given, *tools])
    last = body["messages"][-1]
    prefilled = last["role"] == "assistant" and not any("tool" in block["type"] for block in last["content"])
    faults = {
        "sampling parameters are not supported": body.keys() & {"temperature", "top_p", "top_k"},
        "max_tokens: out of range": not 0 < body.get("max_tokens", 0) <= 128_000,
        "thinking cannot be disabled": thinking == "disabled" and name in _ALWAYS_THINKS,
        "budget_tokens is not supported": thinking == "enabled" and not re.search(r"-4(-[56])?$", name),
        "this model does not support effort": "effort" in output and name in _NO_EFFORT,
        "tool_choice cannot be forced": body.get("tool_choice", {}).get("type") in ("any", "tool"),
        "an answer cannot be prefilled": prefilled,
        "citations cannot be used with an output format": cites and "format" in output,
        "a document in an assistant message": any(b["type"] == "document" for b in blocks_of(body, "assistant")),
        "cited text in a user message": any(block["type"] == "text" and block.get("citations") for block in given),
        "text blocks must not be empty": any(block["type"] == "text" and not block["text"].strip() for block in given),
        "allowed_domains with blocked_domains": any({"allowed_domains", "blocked_domains"} <= t.keys() for t in tools),
        "max_uses: must be above 0": any(tool.get("max_uses", 1) < 1 for tool in tools),
        "the schema is not supported": "format" in output and _unsupported(output["format"]["schema"]),
    }
    return next((message for message, found in faults.items() if found), None)


def _unsupported(schema, root=None, within=()):
    root = root or schema
    if reference := schema.get("$ref"):
        return reference in within or _unsupported(root["$defs"][reference.split("/")[-1]], root, (*within, reference))
    if schema.keys() & _UNSUPPORTED or schema.get("minItems", 0) > 1:
        return True
    if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
        return True
    parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    return any(_unsupported(part, root, within) for part in parts)
