"""Collections of any size, made from SciFact's abstracts."""

import json
import random

import numpy as np

from benchmarks import sets
from citeproof_gather.search.vectors import VECTOR_DTYPE, embedder_name
from citeproof_models.local.catalog import Role

SCIFACT = sets.DATA / "scifact"
DIMENSIONS = 384
REPORT_CHARACTERS = 500_000
FILE_CHARACTERS = 20_000_000


def abstracts(size):
    """Yield SciFact's abstracts, then new ones that mix their sentences, as plain copies would be indexed once."""
    rows, chance = sets.rows(SCIFACT / "corpus.jsonl"), random.Random(0)
    sentences = [sentence for row in rows for sentence in row["text"].split(". ")]
    yield from rows[:size]
    for number in range(len(rows), size):
        row = rows[number % len(rows)]
        text = ". ".join(chance.sample(sentences, row["text"].count(". ") + 1))
        yield {**row, "id": f"{row['id']}-{number // len(rows)}", "text": text}


def long_reports(size):
    """Yield documents of about 250 sections, whose paragraphs are `abstracts`."""
    paragraphs = (row["text"] for row in abstracts(10**9))
    for number in range(size):
        text = "\n\n".join(_until(paragraphs, REPORT_CHARACTERS))
        yield {"id": f"report-{number}", "title": f"Report {number}", "text": text}


def write(rows, folder):
    """Write the rows as corpus files that are each well under the limit on an upload. Return their paths."""
    lines, paths = map(json.dumps, rows), []
    while part := list(_until(lines, FILE_CHARACTERS)):
        paths.append(folder / f"corpus-{len(paths)}.jsonl")
        paths[-1].write_text("\n".join(part))
    return paths


def add_with_synthetic_vectors(stack, rows):
    """Add rows to a stack whose embeddings are off, and restart it with a random vector for each section, indexed.

    The search is exact, so its cost does not depend on what the vectors hold.
    """
    for path in write(rows, stack.folder):
        stack.run("add", path)
        path.unlink()
    chance, model = np.random.default_rng(0), embedder_name(Role.EMBEDDER)
    with stack.database() as connection:
        sizes = connection.execute("SELECT id, cardinality(bounds) / 2 FROM documents").fetchall()
        with connection.cursor().copy(
            "COPY embeddings (document_id, model, section, vector) FROM STDIN (FORMAT binary)"
        ) as copy:
            copy.set_types(["text", "text", "int4", "bytea"])
            for document_id, sections in sizes:
                vectors = chance.standard_normal((sections, DIMENSIONS), np.float32)
                vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
                for section, vector in enumerate(vectors.astype(VECTOR_DTYPE)):
                    copy.write_row((document_id, model, section, vector.tobytes()))
        connection.execute("UPDATE collections SET embedded_version = version, embedder = %s", [model])
        connection.execute("VACUUM ANALYZE")
    stack.run("down")
    del stack.run.environment["CITEPROOF_EMBEDDINGS"]
    stack.run("up")
    # The search waits for the index to be built, which may take longer than the client waits.
    while not (result := stack.run("search", "bone", "--json", code=None)).out and "time" in result.err:
        pass
    assert result.json["retrieval"] == "hybrid", result


def _until(texts, characters):
    """Take texts from an iterator until they add up to that many characters."""
    while characters > 0 and (text := next(texts, None)) is not None:
        characters -= len(text)
        yield text
