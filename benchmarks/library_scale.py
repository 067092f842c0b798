"""How adding, searching and checking grow with a collection, through the real command on fresh local stacks.

python -m benchmarks.library_scale ../shared/data/scifact [corpus] [pdf] [folder]
"""

import json
import random
import sys
import textwrap
from pathlib import Path
from statistics import median

from benchmarks.sets import rows
from benchmarks.stacks import Cost, Stack, fresh_stack
from tests.reading import pdfs
from tests.support import environment

CLAIMS = 20
PAGES = 1_000
FILES = 2_000


def to_first_search(stack: Stack, path: Path) -> Cost:
    return stack.cost(lambda: (stack.run("add", path), stack.run("search", "vitamin D and bone density")))


def claim_seconds(stack: Stack, data: Path) -> float:
    """Return the median time to check a claim, once the models are loaded."""
    claims = [row["claim"] for row in rows(data / "claims.jsonl")[: CLAIMS + 1]]
    return median([stack.cost(lambda claim=claim: stack.run.client.check(claim)).seconds for claim in claims][1:])


def enlarged(data: Path, times: int, path: Path) -> Path:
    """Write a corpus `times` as large. New documents mix existing sentences, as plain copies would be indexed once."""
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
        with fresh_stack() as stack:
            adding = to_first_search(stack, enlarged(data, times, stack.folder / "corpus.jsonl"))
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
