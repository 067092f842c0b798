"""The labelled sets, as the benchmarks read them."""

import json
from pathlib import Path

DATA = Path(__file__).parents[2] / "shared" / "data"
DESKS = DATA / "desks"


def rows(path):
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def as_files(corpus, folder):
    """One text file for each document, which is how the peers take a corpus."""
    folder.mkdir()
    for number, row in enumerate(rows(corpus)):
        (folder / f"doc{number}.txt").write_text(f"{row['title']}\n\n{row['text']}", encoding="utf-8")
    return str(folder)
