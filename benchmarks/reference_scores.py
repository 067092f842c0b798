"""Rewrite the reference scores that the local models are tested against: `python -m benchmarks.reference_scores`."""

import json
from pathlib import Path

from benchmarks.environments import run_peer
from citeproof_models.local.catalog import PINNED

FILE = Path(__file__).parents[1] / "tests" / "models" / "reference.json"

if __name__ == "__main__":
    stored = json.loads(FILE.read_bytes())
    pairs = stored["pairs"]
    models = {role: [model.name, model.revision] for role, model in PINNED.items() if role in stored}
    scores = run_peer("transformers", {"pairs": pairs, "models": models}, script="reference_scores")
    FILE.write_text(json.dumps({"pairs": pairs, **scores}, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
