"""A disk cache of the local models' scores, so that a refit computes only the new ones."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from functools import cache

import platformdirs

from citeproof_contracts.evidence import Quote
from citeproof_gather.findings import relevance
from citeproof_judgement.answers.context import text_with_context
from citeproof_judgement.judge.calibration import Probe, Readings
from citeproof_models.judge import JudgeRequest, score_request
from citeproof_models.local.catalog import Role, model_for
from citeproof_models.local.inference import entail
from citeproof_models.local.store import folder_of


@cache
def _table() -> sqlite3.Connection:
    path = platformdirs.user_cache_path("citeproof", ensure_exists=True) / "judge-scores.sqlite"
    table = sqlite3.connect(path, isolation_level=None)
    table.executescript(
        "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS scores (key TEXT PRIMARY KEY, score TEXT)"
    )
    return table


def _key(role: Role, pair: Probe) -> str:
    return hashlib.sha256(json.dumps([folder_of(model_for(role)).name, *pair]).encode()).hexdigest()


def _load_score(role: Role, pair: Probe) -> list[float] | None:
    row = _table().execute("SELECT score FROM scores WHERE key = ?", [_key(role, pair)]).fetchone()
    return json.loads(row[0]) if row else None


def _save_score(role: Role, pair: Probe, score: Sequence[float]) -> list[float]:
    _table().execute("INSERT OR REPLACE INTO scores VALUES (?, ?)", [_key(role, pair), json.dumps(score)])
    return list(score)


async def _entail(nli_pairs: Sequence[Probe]) -> list[tuple[float, ...]]:
    known = {probe: _load_score(Role.JUDGE, probe) for probe in nli_pairs}
    new = [probe for probe, score in known.items() if not score]
    known |= {probe: _save_score(Role.JUDGE, probe, score) for probe, score in zip(new, await entail(new), strict=True)}
    return [tuple(known[probe]) for probe in nli_pairs]


async def cached_nli_scores(request: JudgeRequest) -> Readings:
    return await score_request(request, _entail)


async def cached_relevance(statement: str, quotes: Sequence[Quote]) -> list[float]:
    known = {quote: _load_score(Role.RERANKER, (statement, text_with_context(quote))) for quote in quotes}
    new = [quote for quote, score in known.items() if not score]
    for quote, score in zip(new, await relevance(statement, new) if new else (), strict=True):
        known[quote] = _save_score(Role.RERANKER, (statement, text_with_context(quote)), [score])
    return [score[0] for quote in quotes if (score := known[quote])]
