"""SciFact claims a second, beside the same models through `transformers`.

Ours is the whole command: admission, search, five stages and the report. The peer is handed the sections that our
search found, so its retrieval takes no time. Neither side's loading of models is counted.
"""

import json
import time

from benchmarks import sets
from benchmarks.environments import run_peer
from benchmarks.stacks import fresh_stack
from citeproof_cli.evaluation.measures import verdict_measures
from citeproof_cli.evaluation.sets import Slice
from citeproof_contracts.claims import Verdict
from citeproof_models.local.catalog import PINNED, Role

SCIFACT = sets.DATA / "scifact"


def measure():
    claims = [row for row in sets.rows(SCIFACT / "claims.jsonl") if Slice.HELD_OUT.has(row["id"])]
    with fresh_stack() as stack:
        (batch := stack.folder / "claims.jsonl").write_text("\n".join(map(json.dumps, claims)))
        stack.run("add", SCIFACT / "corpus.jsonl", "--wait")
        stack.run("check", "Vitamin D raises bone density.")
        started = time.perf_counter()
        reports = stack.run("check", "--batch", batch, "--json").rows
        ours = len(claims) / (time.perf_counter() - started)
        text = stack.run.client.text
        found = [[text(s["document_id"])[s["start"] : s["end"]] for s in report["retrieved"]] for report in reports]

    task = {role.value: [PINNED[role].name, PINNED[role].revision] for role in (Role.RERANKER, Role.JUDGE)}
    task["claims"] = [{"claim": row["claim"], "sections": texts} for row, texts in zip(claims, found, strict=True)]
    theirs = run_peer("transformers", task)
    peer = len(claims) / theirs["seconds"]

    def f1(verdicts):
        return verdict_measures([(Verdict(row["label"]), Verdict(v)) for row, v in zip(claims, verdicts, strict=True)])[
            "verdict_f1"
        ]

    scores = {"ours_f1": f1(report["verdict"] for report in reports), "peer_f1": f1(theirs["verdicts"])}
    return {"ours": ours, "peer": peer, "ratio": ours / peer, "unit": "claims a second", **scores}
