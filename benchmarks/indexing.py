"""Seconds from adding SciFact's 5,183 abstracts to the first search, beside PaperQA2 with the same embedding model.

citeproof's first search is by keyword. `make bench` times `add --wait`, which includes the embeddings.
"""

import time

from benchmarks import sets
from benchmarks.environments import run_peer
from benchmarks.stacks import fresh_stack

CORPUS = sets.DATA / "scifact" / "corpus.jsonl"
QUERY = "vitamin D and bone density"


def measure():
    with fresh_stack() as stack:
        started = time.perf_counter()
        stack.run("add", CORPUS)
        assert stack.run("search", QUERY, "--json").json["hits"]
        ours = time.perf_counter() - started
        stack.run("down")
        task = {"folder": sets.as_files(CORPUS, stack.folder / "files"), "query": QUERY, "questions": []}
        peer = run_peer("paperqa", {**task, "embedding": "st-sentence-transformers/all-MiniLM-L6-v2"})["seconds"]
    return {"ours": ours, "peer": peer, "ratio": peer / ours, "unit": "seconds"}
