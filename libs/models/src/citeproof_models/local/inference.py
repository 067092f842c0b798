"""Reranking and embeddings, and running any local model in batches."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np
from tokenizers import Encoding

from citeproof_models.local import workers
from citeproof_models.local.catalog import Role
from citeproof_models.local.loader import load
from citeproof_models.local.onnx_model import Floats, OnnxModel, batches_by_length
from citeproof_runtime import telemetry

__all__ = ["embed", "in_batches", "load", "rerank"]

T = TypeVar("T")


async def in_batches(
    loaded: OnnxModel,
    encodings: Sequence[Encoding],
    run: Callable[[list[int]], Sequence[T]],
    *,
    background: bool = False,
) -> list[T]:
    """Call `run` on the inference threads with batches of indexes. Return its results in the encodings' order."""
    batches = list(batches_by_length(encodings))
    attributes = {"gen_ai.provider.name": "onnxruntime", "gen_ai.request.model": loaded.name}
    with telemetry.child_span(f"infer {loaded.name}", {**attributes, "citeproof.windows": len(encodings)}):
        done = await asyncio.gather(*(workers.submit(partial(run, batch), background=background) for batch in batches))
    results = dict(zip(chain(*batches), chain(*done), strict=True))
    return [results[index] for index in range(len(encodings))]


async def _run(loaded: OnnxModel, groups: Sequence[Sequence[Encoding]], *, background: bool = False) -> list[Floats]:
    """Run the model on groups of windows. Return an array for each group, with one row for each window."""
    encodings = [encoding for group in groups for encoding in group]

    def run(batch: list[int]) -> list[Floats]:
        return list(loaded.run([encodings[index] for index in batch]))

    rows = np.stack(await in_batches(loaded, encodings, run, background=background))
    return np.split(rows, np.cumsum([len(group) for group in groups])[:-1])


async def rerank(query: str, passages: Sequence[str], role: Role = Role.RERANKER) -> list[float]:
    """Score how well each passage answers the query, as a logit. A long passage gets the score of its best window."""
    if not passages:
        return []
    loaded = await load(role)

    def encode() -> list[list[Encoding]]:
        asked = [(part, loaded.room - loaded.length(part)) for part in loaded.windows(query, loaded.room // 2)]
        return [
            [loaded.encode((part, window)) for part, room in asked for window in loaded.windows(passage, room)]
            for passage in passages
        ]

    return [float(logits.max()) for logits in await _run(loaded, await workers.submit(encode))]


async def embed(texts: Sequence[str], role: Role = Role.EMBEDDER, *, background: bool = False) -> Floats:
    """Return a unit vector for each text, averaged over its windows. `background` work waits for all other work."""
    if not texts:
        return np.empty((0, 0), np.float32)
    loaded = await load(role)

    def encode() -> list[list[Encoding]]:
        return [[loaded.encode(window) for window in loaded.windows(text, loaded.room)] for text in texts]

    encoded = await workers.submit(encode, background=background)
    vectors = np.stack([windows.mean(axis=0) for windows in await _run(loaded, encoded, background=background)])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
