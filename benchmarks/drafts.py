"""Sentences a second on the desks' memos, each against its desk's files, beside release 0.1.0.

Both check through the command, with their models loaded. Embeddings are off, as they would take most of the run.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import sets
from benchmarks.stacks import fresh_stack
from tests.upgrade import release


def checking(desks, **settings):
    """Return the seconds and the CPU seconds that the memos take."""
    with fresh_stack(CITEPROOF_EMBEDDINGS="0", **settings) as stack:
        for desk in desks:
            stack.run("add", desk / "files", "--collection", desk.name)
            stack.run("check", "Net sales rose by 4% in 2022.", "--collection", desk.name)
        cost = stack.cost(
            lambda: [stack.run("check", "--file", desk / "memo.md", "--collection", desk.name) for desk in desks]
        )
    return cost.seconds, cost.cpu_seconds


def measure():
    desks = sorted(sets.DESKS.iterdir())
    sentences = sum(len(sets.rows(desk / "gold.jsonl")) for desk in desks)
    ours, our_cpu = checking(desks)
    with TemporaryDirectory() as folder:
        peer, peer_cpu = checking(desks, program=release.install(Path(folder)) / ".venv/bin/citeproof", PYTHONPATH="")
    return {
        "ours": sentences / ours,
        "peer": sentences / peer,
        "ratio": peer / ours,
        "cpu_ratio": peer_cpu / our_cpu,
        "unit": "sentences a second",
    }
