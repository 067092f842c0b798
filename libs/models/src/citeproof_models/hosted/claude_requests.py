"""Builders of request bodies for Claude's Messages API."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citeproof_contracts.values import storable
from citeproof_models.answers import PromptPassage
from citeproof_models.hosted.prompts import Json, Prompt
from citeproof_models.model_settings import Task
from citeproof_models.prices import TOKENS_PER_RESULT

THINKING_TOKENS = 2_000
_CACHED = {"type": "ephemeral"}
_WITHOUT_THINKING = {Task.PLAN, Task.SPLIT, Task.LABEL}


class ModelFamily(NamedTuple):
    """The options accepted by the models whose names match the pattern `names`."""

    names: str
    takes_effort: bool = True
    thinks: bool = True
    can_stop_thinking: bool = False


# The first match decides. A model that is unknown is sent no option, since any might be refused.
_FAMILIES = (
    ModelFamily(r"claude-(haiku-5-5|opus-5|sonnet-5)", can_stop_thinking=True),
    ModelFamily(r"claude-(opus|sonnet|fable)-5-\d"),
    ModelFamily(r"claude-(opus|sonnet)-4-[6-8]", thinks=False),
    ModelFamily(r"claude-(opus|sonnet|haiku)-4(-\d)?", takes_effort=False, thinks=False),
    ModelFamily(r".*", takes_effort=False),
)


def base_request(prompt: Prompt, documents: Sequence[Json] = ()) -> Json:
    family = next(family for family in _FAMILIES if re.fullmatch(rf"{family.names}(-\d{{8}})?", prompt.model))
    stopped = family.can_stop_thinking and prompt.task in _WITHOUT_THINKING
    return {
        "model": prompt.model,
        "max_tokens": prompt.max_tokens + (THINKING_TOKENS if family.thinks and not stopped else 0),
        "system": [{"type": "text", "text": prompt.system, "cache_control": _CACHED}],
        "messages": [{"role": "user", "content": [*documents, {"type": "text", "text": prompt.text}]}],
        **({"thinking": {"type": "disabled"}} if stopped else {}),
        **({"output_config": {"effort": "low"}} if family.takes_effort else {}),
    }


def with_schema(prompt: Prompt, schema: Json) -> Json:
    request = base_request(prompt)
    output = {**request.get("output_config", {}), "format": {"type": "json_schema", "schema": schema}}
    return {**request, "output_config": output}


def with_documents(prompt: Prompt, passages: Sequence[PromptPassage]) -> Json:
    return base_request(prompt, [_document(passage) for passage in passages])


def _document(passage: PromptPassage) -> Json:
    source = {"type": "text", "media_type": "text/plain", "data": storable(passage.text)}
    title = {"title": storable(passage.title[:200])} if passage.title.strip() else {}
    return {"type": "document", "source": source, "citations": {"enabled": True}, **title}


def with_web(prompt: Prompt, searches: int, fetches: int, allowed: Sequence[str], blocked: Sequence[str]) -> Json:
    """Build a request with web search and fetch, as direct calls only: results read by code execution are uncited."""
    # The API takes one list or the other. Callers enforce both on the results.
    domains = {"allowed_domains": sorted(allowed)} if allowed else {"blocked_domains": sorted(blocked)}
    shared = {"allowed_callers": ["direct"], **(domains if allowed or blocked else {})}
    search = {"type": "web_search_20260318", "name": "web_search", "max_uses": searches}
    fetch = {"type": "web_fetch_20260318", "name": "web_fetch", "max_uses": fetches}
    fetch |= {"citations": {"enabled": True}, "max_content_tokens": TOKENS_PER_RESULT}
    tools = [{**tool, **shared} for tool in (search, fetch) if tool["max_uses"]]
    return {**base_request(prompt), "tools": tools, "cache_control": _CACHED}


def resume_request(request: Json, paused: Json) -> Json:
    """Build the request that resumes a paused turn: the same request plus all the paused content, thinking included."""
    return {**request, "messages": [*request["messages"], {"role": "assistant", "content": paused["content"]}]}
