"""Claude's Messages API on loopback. A reply is a message body, whole or in part, a Failure or a Stream."""

import json
from dataclasses import dataclass

from tests.fakes.answers import best_sentence, default_answer, prompt_data
from tests.fakes.anthropic_refusals import PRICES, blocks_of, cost, family, validation_error
from tests.fakes.model_server import Failure, ModelServer, tokens

KEY = "sk-ant-fake-0123456789"
SHORTEST_CACHED = 512
# Sites that shut out Anthropic's crawler.
CLOSED_TO_CRAWLER = {"reddit.com", "reuters.com"}
OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


@dataclass(frozen=True)
class Stream:
    """A reply of exactly these events. Only a stream that reaches its `message_delta` is billed."""

    events: list


def text_reply(answer, stop_reason="end_turn"):
    text = answer if isinstance(answer, str) else json.dumps(answer)
    return {"content": [{"type": "text", "text": text}], "stop_reason": stop_reason}


def documents_of(body):
    return [block["source"]["data"] for block in blocks_of(body, "user") if block["type"] == "document"]


def prompt_of(body):
    return "\n".join(block["text"] for block in blocks_of(body, "user") if block["type"] == "text")


def schema_of(body):
    return body.get("output_config", {}).get("format", {}).get("schema")


def cited_reply(body, sentences):
    """Each of `(sentence, document_index, quote)` as a cited block. With no quote, the sentence is uncited."""
    content = []
    for sentence, index, quote in sentences:
        block = {"type": "text", "text": sentence}
        if quote:
            start = documents_of(body)[index].index(quote)
            place = {"document_index": index, "start_char_index": start, "end_char_index": start + len(quote)}
            block["citations"] = [{"type": "char_location", "cited_text": quote, "document_title": None, **place}]
        content += [block, {"type": "text", "text": " "}]
    return {"content": content[:-1]}


def truncated_stream(*last_events):
    """A stream that stops in the middle of its text."""
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": "msg_fake", "type": "message", "role": "assistant", "model": "claude-sonnet-5-6", "usage": usage}
    return Stream([*list(_events({**message, **text_reply("The answer is")}))[:3], *last_events])


class FakeAnthropic(ModelServer):
    def __init__(self):
        super().__init__()
        self._cached = set()

    @property
    def environment(self):
        return {"CITEPROOF_MODEL": "anthropic", "ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url}

    def answer(self, path, headers, body):
        reply = _refusal(path, headers, body) or self.chosen(body) or _default(body)
        if isinstance(reply, Failure):
            details = {"details": {"error_code": reply.code}} if reply.code else {}
            error = {"type": "error", "error": {"type": reply.type, "message": reply.message, **details}}
            return reply.status, reply.headers, json.dumps(error)
        message = None if isinstance(reply, Stream) else self._completed(body, reply)
        events = list(_events(message)) if message else reply.events
        for usage in (event["usage"] for event in events if event["type"] == "message_delta"):
            read = sum(count for name, count in usage.items() if name.endswith("input_tokens"))
            served = events[0]["message"]["model"]
            self.charge(read, cost(served if family(served) in PRICES else body["model"], usage))
        if not body.get("stream"):
            return 200, {}, json.dumps(message)
        text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return 200, {"content-type": "text/event-stream"}, text

    def _completed(self, body, reply):
        message = {"id": "msg_fake", "type": "message", "role": "assistant", "model": body["model"]}
        return {**message, "stop_reason": "end_turn", "usage": self._usage(body, reply["content"]), **reply}

    def _usage(self, body, content):
        system = body.get("system", "")
        instructions = system if isinstance(system, str) else "".join(block["text"] for block in system)
        titles = [block.get("title", "") for block in blocks_of(body, "user")]
        extras = [schema_of(body), body.get("tools"), blocks_of(body, "assistant"), *titles]
        usage = {
            "input_tokens": sum(map(tokens, filter(None, [prompt_of(body), *documents_of(body), *extras]))),
            "output_tokens": sum(tokens(block.get("text", "")) for block in content),
        }
        if tokens(instructions) >= SHORTEST_CACHED and "cache_control" in system[-1]:
            seen = (body["model"], instructions) in self._cached
            self._cached.add((body["model"], instructions))
            usage["cache_read_input_tokens" if seen else "cache_creation_input_tokens"] = tokens(instructions)
        else:
            usage["input_tokens"] += tokens(instructions)
        results = [block["content"] for block in content if block["type"] == "web_search_tool_result"]
        if searches := sum(isinstance(result, list) for result in results):
            usage["server_tool_use"] = {"web_search_requests": searches}
        return usage


def _refusal(path, headers, body):
    if headers.get("authorization") != f"Bearer {KEY}":
        return Failure(401, "authentication_error", "invalid key")
    if path != "/v1/messages" or family(body["model"]) not in PRICES:
        return Failure(404, "not_found_error", f"model: {body['model']}")
    allowed = {domain for tool in body.get("tools", ()) for domain in tool.get("allowed_domains", ())}
    if closed := sorted(allowed & CLOSED_TO_CRAWLER):
        named = f"The following domains are not accessible to our user agent: {closed}. Read more: support.claude.com"
        return Failure(400, "invalid_request_error", named)
    return (found := validation_error(body)) and Failure(400, "invalid_request_error", found)


def _default(body):
    question = prompt_data(prompt_of(body)).get("question", "")
    if schema := schema_of(body):
        return text_reply(default_answer(schema, prompt_of(body)))
    if documents := documents_of(body):
        index, sentence = best_sentence(question, documents)
        return cited_reply(body, [(sentence, index, sentence)])
    use = {"type": "server_tool_use", "id": "srvtoolu_fake", "name": "web_search", "input": {"query": question}}
    nothing = {"type": "web_search_tool_result", "tool_use_id": use["id"], "content": []}
    return {"content": [*([use, nothing] if body.get("tools") else []), *text_reply("I found nothing.")["content"]]}


def _events(message):
    opening = {"input_tokens": 1, "output_tokens": 1}
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None, "usage": opening}}
    for index, block in enumerate(message["content"]):
        start, deltas = _in_parts(block)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": message["usage"]}
    yield {"type": "message_stop"}


def _in_parts(block):
    if block["type"] == "text":
        citations = [{"type": "citations_delta", "citation": citation} for citation in block.get("citations") or ()]
        return {"type": "text", "text": ""}, [*citations, {"type": "text_delta", "text": block["text"]}]
    if block["type"] == "thinking":
        deltas = [{"type": f"{name}_delta", name: block[name]} for name in ("thinking", "signature")]
        return {"type": "thinking", "thinking": "", "signature": ""}, deltas
    if block["type"] == "server_tool_use":
        return {**block, "input": {}}, [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
    return block, []
