"""Whether premises support or contradict hypotheses, according to one local judge."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from citeproof_models.local import workers
from citeproof_models.local.catalog import JUDGES, PINNED, Role, model_for
from citeproof_models.local.head import ModelOutput, Probabilities, head_of
from citeproof_models.local.inference import in_batches
from citeproof_models.local.loader import load
from citeproof_models.local.nli_labels import log_probabilities
from citeproof_models.local.onnx_model import OnnxModel

Pair = tuple[str, str]
"""A premise and a hypothesis."""


class Window(NamedTuple):
    """As much of a pair as the model reads at once."""

    encoding: Encoding
    hypothesis_tokens: int


async def entail(pairs: Sequence[Pair], role: Role = Role.JUDGE) -> list[Probabilities]:
    """Return one judge's probabilities for each pair. A model with no fitted head gives its own.

    A long premise counts as its most decisive window, and a long hypothesis as its least supported part.
    """
    if not pairs:
        return []
    loaded, judge = await load(role), model_for(role).short_name
    head = head_of(loaded.pinned) if loaded.pinned and loaded.pinned in map(PINNED.get, JUDGES) else None
    split = await workers.submit(lambda: [windows_of(loaded, pair) for pair in pairs])
    outputs = await read_windows(loaded, [window for parts in split for part in parts for window in part])
    scores = (head.probabilities(each, judge) if head else _own_probabilities(each, judge) for each in outputs)
    return [min(min(islice(scores, len(part)), key=lambda each: each.neutral) for part in parts) for parts in split]


def _own_probabilities(output: ModelOutput, judge: str) -> Probabilities:
    support, neutral, contradiction = np.exp(output.log_probabilities).tolist()
    return Probabilities(support, neutral, contradiction, judge)


def windows_of(loaded: OnnxModel, pair: Pair) -> list[list[Window]]:
    """Return, for each part of the hypothesis, that part beside each window of the premise. Most pairs make one."""
    premise, hypothesis = pair
    lengths = {part: loaded.length(part) for part in loaded.windows(hypothesis, loaded.room // 2)}
    return [
        [Window(loaded.encode((text, part)), length) for text in loaded.windows(premise, loaded.room - length)]
        for part, length in lengths.items()
    ]


async def read_windows(loaded: OnnxModel, windows: Sequence[Window]) -> list[ModelOutput]:
    """Return the model's output for each window. Only a pinned model gives token states."""

    def run(batch: list[int]) -> list[ModelOutput]:
        logits, *states = loaded.all_outputs([windows[index].encoding for index in batch])
        return [
            ModelOutput(
                log_probabilities(logits[row], loaded.labels),
                states[0][row, _hypothesis_span(windows[index])].copy() if loaded.pinned else np.empty(0, np.float32),
            )
            for row, index in enumerate(batch)
        ]

    return await in_batches(loaded, [window.encoding for window in windows], run)


def _hypothesis_span(window: Window) -> slice:
    """The hypothesis comes last, before the closing special token."""
    end = len(window.encoding) - 1
    return slice(end - max(1, window.hypothesis_tokens), end)
