"""How adding, searching and checking grow with a collection, through the real command on fresh local stacks.

python -m benchmarks.library_scale ../shared/data/scifact [corpus] [embedding] [pdf] [folder] [idle]
"""

import json
import random
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from tests.reading import pdfs
from tests.support.command import Command

CLAIMS = 20
PAGES = 1_000
FILES = 2_000
IDLE_SECONDS = 30


class Stack:
    def __init__(self, folder: Path, **settings: str) -> None:
        self.folder = folder
        self.run = Command(CITEPROOF_HOME=folder / "home", **settings)
        self.run("up")
        self._process = psutil.Process(self.run("status", "--json").json["pid"])

    def total(self, measure: Callable[[psutil.Process], float]) -> float:
        """Over the services, their readers, PostgreSQL and NATS."""
        total = 0.0
        for process in (self._process, *self._process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += measure(process)
        return total

    def cost(self, work: Callable[[], object]) -> tuple[float, float]:
        """Seconds on the clock, and of CPU in the stack and the command."""

        def now() -> tuple[float, float]:
            commands = sum(psutil.Process().cpu_times()[2:4])
            return time.perf_counter(), commands + self.total(lambda process: sum(process.cpu_times()[:4]))

        clock, cpu = now()
        work()
        later_clock, later_cpu = now()
        return later_clock - clock, later_cpu - cpu

    def to_first_search(self, path: Path) -> tuple[float, float]:
        return self.cost(lambda: (self.run("add", path), self.run("search", "vitamin D and bone density")))

    def claim(self, claims: list[str]) -> float:
        """The median, once the models are loaded."""
        return median([self.cost(lambda claim=claim: self.run.client.check(claim))[0] for claim in claims][1:])


@contextmanager
def stack(**settings: str) -> Iterator[Stack]:
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        started = Stack(Path(folder), **settings)
        try:
            yield started
        finally:
            started.run("down")


def rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text().split("\n") if line]


def claims_in(data: Path) -> list[str]:
    return [row["claim"] for row in rows(data / "claims.jsonl")[: CLAIMS + 1]]


def enlarged(data: Path, times: int, path: Path) -> Path:
    """The further documents draw their sentences from the whole corpus: plain copies would be indexed once."""
    documents, chance = rows(data / "corpus.jsonl"), random.Random(0)
    sentences = [sentence for row in documents for sentence in row["text"].split(". ")]
    further = [
        {**row, "id": f"{row['id']}-{copy}", "text": ". ".join(chance.sample(sentences, row["text"].count(". ") + 1))}
        for copy in range(1, times)
        for row in documents
    ]
    path.write_text("\n".join(map(json.dumps, documents + further)))
    return path


def corpus(data: Path) -> None:
    for times in (1, 10):
        with stack() as fresh:
            clock, cpu = fresh.to_first_search(enlarged(data, times, fresh.folder / "corpus.jsonl"))
            claim = fresh.claim(claims_in(data))
        print(f"{times}x: {clock:.2f} s to first search ({cpu:.2f} s of CPU); a claim {claim:.2f} s while embedding")


def embedding(data: Path) -> None:
    with stack(CITEPROOF_EMBEDDINGS="0") as fresh:
        fresh.run("add", data / "corpus.jsonl")
        print(f"1x: a claim {fresh.claim(claims_in(data)):.2f} s with embeddings off")


def pdf(data: Path) -> None:
    prose = " ".join(row["text"] for row in rows(data / "corpus.jsonl")).encode("ascii", "ignore").decode()
    lines = iter(textwrap.wrap(prose[: PAGES * 6_000], 50))
    pages = [
        "".join(pdfs.lines(x, 60, *(next(lines) for _ in range(55))) for x in (40, 310)) + pdfs.text(290, 770, str(n))
        for n in range(1, PAGES + 1)
    ]
    with stack(CITEPROOF_EMBEDDINGS="0") as fresh, ThreadPoolExecutor() as background:
        (path := fresh.folder / "long.pdf").write_bytes(pdfs.pdf(*pages))
        adding, peak = background.submit(fresh.to_first_search, path), 0.0
        while not adding.done():
            peak = max(peak, fresh.total(lambda process: process.memory_info().rss))
            time.sleep(0.1)
        clock, cpu = adding.result()
    print(f"{PAGES:,} pages: {clock:.1f} s ({cpu:.1f} s of CPU); the whole stack peaks at {peak / 1e6:.0f} MB")


def folder(data: Path) -> None:
    with stack(CITEPROOF_EMBEDDINGS="0") as fresh:
        (notes := fresh.folder / "notes").mkdir()
        for row in rows(data / "corpus.jsonl")[:FILES]:
            (notes / f"{row['id']}.md").write_text(f"# {row['title']}\n\n{row['text']}")
        for when in ("new", "unchanged"):
            clock, cpu = fresh.to_first_search(notes)
            print(f"{FILES:,} files, {when}: {clock:.1f} s to first search ({cpu:.1f} s of CPU)")


def idle(data: Path) -> None:
    with stack() as fresh:
        (note := fresh.folder / "note.txt").write_text(claims_in(data)[0])
        fresh.run("add", note, "--wait")
        clock, cpu = fresh.cost(lambda: time.sleep(IDLE_SECONDS))
    print(f"idle: {cpu / clock:.1%} of one core")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (corpus, embedding, pdf, folder, idle)}
    for name in sys.argv[2:] or measures:
        measures[name](Path(sys.argv[1]))
