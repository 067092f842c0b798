"""The changes to a request that some OpenAI-compatible servers need. Each is learned from the server's refusal."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from citeproof_models.hosted.prompts import Json


class Adjustment(NamedTuple):
    """A change to the request's `field`, for a server whose refusal matches the pattern `refusal`."""

    field: str
    refusal: str
    replacement: Callable[[Json], Json] = lambda _: {}


_FORMAT_REFUSAL = r"response.format|json.(schema|object|mode)|structured.output"
# They are tried, and applied, in this order.
_ADJUSTMENTS = (
    # Ollama reads only `max_tokens`, so that is sent first.
    Adjustment("max_tokens", r"max_completion_tokens", lambda sent: {"max_completion_tokens": sent["max_tokens"]}),
    Adjustment("temperature", r"temperature"),
    Adjustment("response_format", _FORMAT_REFUSAL, lambda _: {"response_format": {"type": "json_object"}}),
    Adjustment("response_format", _FORMAT_REFUSAL),
)


def adjusted(request: Json, adjustments: Collection[Adjustment]) -> Json:
    for adjustment in (each for each in _ADJUSTMENTS if each in adjustments):
        others = {name: value for name, value in request.items() if name != adjustment.field}
        request = others | adjustment.replacement(request)
    return request


def adjustment_for(refusal: str, made: Collection[Adjustment]) -> Adjustment | None:
    """Return the next adjustment that may cure the refusal of a request to which `made` were applied."""
    untried = (each for each in _ADJUSTMENTS if each not in made)
    return next((each for each in untried if re.search(each.refusal, refusal, re.IGNORECASE)), None)
