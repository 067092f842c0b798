"""Reranking, entailment and embeddings. A process loads each model once, when it is first needed."""

import asyncio
import threading
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding

from citeproof_models.local import workers
from citeproof_models.local.catalog import Model, Role, model_for
from citeproof_models.local.onnx_model import Floats, OnnxModel, batches_by_length
from citeproof_models.local.store import folder_of, prepare
from citeproof_runtime import telemetry

_loaded: dict[Model, OnnxModel] = {}
_loading = {role: threading.Lock() for role in Role}


class Entailment(NamedTuple):
    """Probabilities, which sum to one."""

    entailment: float
    neutral: float
    contradiction: float


def _load(role: Role) -> OnnxModel:
    model = model_for(role)
    with _loading[role]:
        if model not in _loaded:
            prepare([role])
            _loaded[model] = OnnxModel(folder_of(model), model.window)
    return _loaded[model]


async def load(role: Role) -> OnnxModel:
    return _loaded.get(model_for(role)) or await asyncio.to_thread(_load, role)


async def _run(loaded: OnnxModel, groups: Sequence[Sequence[Encoding]], *, background: bool = False) -> list[Floats]:
    """Run the model on groups of windows. Return an array for each group, with one row for each window."""
    encodings = [encoding for group in groups for encoding in group]
    order = list(batches_by_length(encodings))
    work = (partial(loaded.run, [encodings[index] for index in batch]) for batch in order)
    attributes = {"gen_ai.provider.name": "onnxruntime", "gen_ai.request.model": loaded.name}
    with telemetry.child_span(f"infer {loaded.name}", {**attributes, "citeproof.windows": len(encodings)}):
        outputs = np.concatenate(await asyncio.gather(*(workers.submit(run, background=background) for run in work)))
    rows = outputs[np.argsort(np.concatenate(order))]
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


async def entail(pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
    """Whether each premise entails its hypothesis.

    A long premise counts as its most decisive window, and a long hypothesis as its least entailed one.
    """
    if not pairs:
        return []
    loaded = await load(Role.JUDGE)

    def encode(premise: str, part: str) -> list[Encoding]:
        room = loaded.room - loaded.length(part)
        return [loaded.encode((window, part)) for window in loaded.windows(premise, room)]

    def encode_all() -> list[list[list[Encoding]]]:
        return [[encode(premise, part) for part in loaded.windows(text, loaded.room // 2)] for premise, text in pairs]

    encoded = await workers.submit(encode_all)
    logits = await _run(loaded, [windows for parts in encoded for windows in parts])
    decided = (_most_decisive(windows, loaded.labels) for windows in logits)
    return [min(islice(decided, len(parts))) for parts in encoded]


def _most_decisive(logits: Floats, labels: dict[str, int]) -> Entailment:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))[:, [labels[name] for name in Entailment._fields]]
    windows = (Entailment(*map(float, row / row.sum())) for row in odds)
    return min(windows, key=lambda window: window.neutral)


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
