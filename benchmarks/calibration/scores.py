"""A disk cache of the local models' outputs, so that a refit computes only the new ones."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from functools import cache

import numpy as np
import platformdirs

from citeproof_contracts.evidence import Finding, Quote
from citeproof_gather.findings import relevance
from citeproof_judgement.answers.context import text_with_context
from citeproof_models.local.catalog import PINNED, Role
from citeproof_models.local.entailment import Pair, read_windows, windows_of
from citeproof_models.local.head import ModelOutput
from citeproof_models.local.loader import load
from citeproof_models.local.onnx_model import Floats

_PAIRS_AT_ONCE = 200


@cache
def _table() -> sqlite3.Connection:
    path = platformdirs.user_cache_path("citeproof", ensure_exists=True) / "model-outputs.sqlite"
    table = sqlite3.connect(path, isolation_level=None, timeout=60)
    table.executescript("PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS outputs (key TEXT PRIMARY KEY, value)")
    return table


def _key(role: Role, pair: Pair) -> str:
    return hashlib.sha256(json.dumps([PINNED[role].sha256, *pair]).encode()).hexdigest()


def _cached(role: Role, pair: Pair) -> Floats | None:
    row = _table().execute("SELECT value FROM outputs WHERE key = ?", [_key(role, pair)]).fetchone()
    return np.frombuffer(row[0], np.float32) if row else None


def _keep(role: Role, pair: Pair, output: Floats) -> None:
    _table().execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", [_key(role, pair), output.tobytes()])


async def cached_outputs(role: Role, pairs: Sequence[Pair]) -> list[ModelOutput]:
    """Return what a judge's head reads for each pair. Of a pair that is too long, that is its first window."""
    new = sorted({pair for pair in pairs if _cached(role, pair) is None}, key=lambda pair: len("".join(pair)))
    for start in range(0, len(new), _PAIRS_AT_ONCE):
        batch, loaded = new[start : start + _PAIRS_AT_ONCE], await load(role)
        outputs = await read_windows(loaded, [windows_of(loaded, pair)[0][0] for pair in batch])
        for pair, (own, states) in zip(batch, outputs, strict=True):
            _keep(role, pair, np.concatenate([own, [len(states)], states.ravel()], dtype=np.float32))
    stored = (_cached(role, pair) for pair in pairs)
    return [ModelOutput(each[:3], each[4:].reshape(int(each[3]), -1)) for each in stored]


async def cached_findings(statement: str, quotes: Sequence[Quote]) -> list[Finding]:
    """Return the quotes with their relevance to the statement."""
    pairs = {quote: (statement, text_with_context(quote)) for quote in quotes}
    new = [quote for quote, pair in pairs.items() if _cached(Role.RERANKER, pair) is None]
    for quote, score in zip(new, await relevance(statement, new) if new else (), strict=True):
        _keep(Role.RERANKER, pairs[quote], np.array([score], np.float32))
    return [
        Finding(**dict(quote), ref="", question_ref="", relevance=round(_cached(Role.RERANKER, pair).item(), 3))
        for quote, pair in pairs.items()
    ]
