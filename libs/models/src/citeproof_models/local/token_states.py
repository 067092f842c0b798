"""A pinned judge's token states for a text on its own, as features for a classifier."""

from collections.abc import Sequence

import numpy as np

from citeproof_models.local import workers
from citeproof_models.local.inference import in_batches
from citeproof_models.local.onnx_model import Floats, OnnxModel


async def mean_token_states(judge: OnnxModel, texts: Sequence[str]) -> Floats:
    """Return a row for each of one or more texts that fit the judge's window: its mean state in the last layer.

    An embedding mostly shows what a text is about. These states also show its mood, tense and stance.
    """
    encodings = await workers.submit(lambda: [judge.encode(text) for text in texts])

    def run(batch: list[int]) -> list[Floats]:
        _, states = judge.all_outputs([encodings[index] for index in batch])
        return [states[row, : len(encodings[index])].mean(axis=0) for row, index in enumerate(batch)]

    return np.stack(await in_batches(judge, encodings, run))
