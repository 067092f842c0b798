"""How adding, searching and checking grow with a collection, through the real command on fresh local stacks.

python -m benchmarks.library_scale ../shared/data/scifact [corpus] [pdf] [folder]
"""

import sys
import textwrap
from pathlib import Path
from statistics import median

from benchmarks import corpora
from benchmarks.sets import rows
from benchmarks.stacks import Cost, Stack, fresh_stack
from tests.reading import pdfs
from tests.support import environment

ABSTRACTS = 5_183
CLAIMS = 20
PAGES = 1_000
FILES = 2_000


def to_first_search(stack: Stack, *paths: Path) -> Cost:
    return stack.cost(lambda: (stack.run("add", *paths), stack.run("search", "vitamin D and bone density")))


def claim_seconds(stack: Stack, data: Path) -> float:
    """Return the median time to check a claim, once the models are loaded."""
    claims = [row["claim"] for row in rows(data / "claims.jsonl")[: CLAIMS + 1]]
    return median([stack.cost(lambda claim=claim: stack.run.client.check(claim)).seconds for claim in claims][1:])


def corpus(data: Path) -> None:
    for times in (1, 10):
        with fresh_stack() as stack:
            adding = to_first_search(stack, *corpora.write(corpora.abstracts(times * ABSTRACTS), stack.folder))
            print(f"{times}x to first search: {adding}; a claim, while embedding: {claim_seconds(stack, data):.2f} s")


def pdf(data: Path) -> None:
    prose = " ".join(row["text"] for row in rows(data / "corpus.jsonl")).encode("ascii", "ignore").decode()
    lines = iter(textwrap.wrap(prose[: PAGES * 6_000], 50))
    pages = [
        "".join(pdfs.lines(x, 60, *(next(lines) for _ in range(55))) for x in (40, 310)) + pdfs.text(290, 770, str(n))
        for n in range(1, PAGES + 1)
    ]
    with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
        (path := stack.folder / "long.pdf").write_bytes(pdfs.pdf(*pages))
        print(f"{PAGES:,} pages to first search: {to_first_search(stack, path)}")


def folder(data: Path) -> None:
    with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
        (notes := stack.folder / "notes").mkdir()
        for row in rows(data / "corpus.jsonl")[:FILES]:
            (notes / f"{row['id']}.md").write_text(f"# {row['title']}\n\n{row['text']}")
        for when in ("new", "unchanged"):
            print(f"{FILES:,} files, {when}, to first search: {to_first_search(stack, notes)}")


if __name__ == "__main__":
    environment.isolate()
    measures = {measure.__name__: measure for measure in (corpus, pdf, folder)}
    for name in sys.argv[2:] or measures:
        measures[name](Path(sys.argv[1]))
