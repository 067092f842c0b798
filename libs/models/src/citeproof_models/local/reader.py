"""The extractive reader, which points at the words of a passage that answer a question. It reads English only."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from citeproof_models.local import workers
from citeproof_models.local.catalog import Role
from citeproof_models.local.entailment import Pair, read_windows, windows_of
from citeproof_models.local.loader import load
from citeproof_models.local.onnx_model import OnnxModel
from citeproof_runtime import telemetry

_LONGEST_SPAN_TOKENS = 40


class AnswerSpan(NamedTuple):
    """`passage[start:end]`. `margin` is the log-odds of this span against there being no answer in the passage."""

    start: int
    end: int
    margin: float


async def read(question: str, passages: Sequence[str]) -> list[AnswerSpan]:
    """Return the likeliest answer in each passage. A long passage is read in windows."""
    if not passages:
        return []
    model = await load(Role.READER)
    attributes = {"gen_ai.provider.name": "onnxruntime", "gen_ai.request.model": model.name}
    with telemetry.child_span(f"infer {model.name}", attributes):
        return await asyncio.gather(*(workers.submit(partial(_read, model, question, text)) for text in passages))


async def support(pairs: Sequence[Pair]) -> list[float]:
    """Return the base judge's log-odds that each premise supports its hypothesis, as a second opinion on a span.

    They come from the model's own labels, since its fitted head is for claims. Of a long premise, the end is read.
    """
    model = await load(Role.JUDGE)
    windows = await workers.submit(lambda: [windows_of(model, pair)[0][-1] for pair in pairs])
    return [float(logs[0] - np.logaddexp(logs[1], logs[2])) for logs, _ in await read_windows(model, windows)]


def _read(model: OnnxModel, question: str, passage: str) -> AnswerSpan:
    asked = model.windows(question, model.room // 2)[-1]
    windows = model.windows(passage, model.room - model.length(asked))
    spans = (_best_span(model, asked, window, passage.find(window)) for window in windows)
    return max(spans, key=lambda span: span.margin)


def _best_span(model: OnnxModel, question: str, window: str, offset: int) -> AnswerSpan:
    encoding = model.encode((question, window))
    logits = model.outputs([encoding])[0]
    # The passage's tokens come last, before one closing token. The first token stands for "no answer".
    inside = slice(len(encoding) - 1 - model.length(window), len(encoding) - 1)
    ids, (starts, ends) = list(encoding.ids)[inside], logits[inside].T
    lengths = np.arange(len(ids))[None, :] - np.arange(len(ids))[:, None]
    scores = np.where((lengths >= 0) & (lengths < _LONGEST_SPAN_TOKENS), starts[:, None] + ends[None, :], -np.inf)
    first, last = divmod(int(scores.argmax()), len(ids))
    # The tokenizer gives no offsets. Its tokens are bytes, so they decode to the text itself, with a replacement
    # character where a token ends inside a letter.
    start = len(model.decode(ids[:first]).rstrip("\ufffd"))
    words = window[start : len(model.decode(ids[: last + 1]))]
    start += offset + len(words) - len(words.lstrip())
    return AnswerSpan(start, start + len(words.strip()), float(scores[first, last] - logits[0].sum()))
