"""How often the rules of agreement alone, with no model, refuse true and false sentences.

python -m benchmarks.rule_refusals ../shared [--held-out]
"""

import argparse
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.sets import rows as rows_in
from citeproof_cli.evaluation.sets import Slice
from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement import disagreements
from citeproof_text import quotes_in
from citeproof_text.tables import row_of

Row = dict[str, Any]
Example = tuple[str, list[Quote], bool]

_ASKS_FOR_A_CELL = re.compile(r"What (?:is|was|were|are) (the .+?) ?\?")
_CELL = re.compile(r"\$? ?\d[\d,]*(?:\.\d+)? ?%?")


def quotes_of(texts: Sequence[str], title: str = "") -> list[Quote]:
    documents = (Document(id=str(number), sha256="", text=text, title=title) for number, text in enumerate(texts))
    return [quote for document in documents for quote in quotes_in(document)]


def grounding_examples(rows: list[Row], _: Path) -> Iterator[Example]:
    for row in rows:
        yield row["sentence"], quotes_of(row["passages"]), row["supported"]


def claim_examples(rows: list[Row], folder: Path) -> Iterator[Example]:
    """Pair each claim with each document's marked sentences: true if they support it, false if they contradict it."""
    corpus = {document["id"]: document for document in rows_in(folder / "corpus.jsonl")}
    for row in rows:
        marked = defaultdict(list)
        for entry in row["evidence"]:
            marked[entry["doc_id"], entry["label"]] += entry["sentences"]
        for (ref, label), sentences in marked.items():
            if label != "NEUTRAL":
                quotes = quotes_of([corpus[ref]["text"]], corpus[ref]["title"])
                chosen = [quote for quote in quotes if any(quote.quote in s or s in quote.quote for s in sentences)]
                yield row["claim"], chosen, label == "SUPPORTS"


def table_examples(rows: list[Row], folder: Path) -> Iterator[Example]:
    """Turn each question about a table cell into a true statement, and a false one from another cell of that row."""
    corpus = {document["id"]: document for document in rows_in(folder / "corpus.jsonl")}
    for row in rows:
        asked, answer = _ASKS_FOR_A_CELL.fullmatch(row["question"]), row["answers"][0]
        if (
            not asked
            or row["answer_type"] != "span"
            or "table" not in row["answer_from"]
            or not _CELL.fullmatch(answer)
        ):
            continue
        scale = "" if "%" in answer else row["scale"]
        for quote in quotes_of([corpus[row["doc_ids"][0]]["text"]]):
            cells = [cell.text for cell in table.cells] if (table := row_of(quote)) else []
            if answer in cells:
                alike = [c for c in cells[1:] if _CELL.fullmatch(c) and ("%" in c) == ("%" in answer) and c != answer]
                for value in (answer, *alike[:1]):
                    yield f"{asked[1].capitalize()[0]}{asked[1][1:]} was {value} {scale}.", [quote], value == answer
                break


SETS: dict[str, Callable[[list[Row], Path], Iterator[Example]]] = {
    "cases/guard.jsonl": grounding_examples,
    "data/attributionbench/grounding.jsonl": grounding_examples,
    "data/wice/grounding.jsonl": grounding_examples,
    "data/expertqa/grounding.jsonl": grounding_examples,
    "data/scifact/claims.jsonl": claim_examples,
    "data/climate-fever/claims.jsonl": claim_examples,
    "data/tatqa/questions.jsonl": table_examples,
}


def examples_of(shared: Path, name: str, *, held_out: bool) -> list[Example]:
    rows = [row for row in rows_in(shared / name) if Slice.HELD_OUT.has(row["id"]) == held_out]
    return list(SETS[name](rows, (shared / name).parent))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    for name in SETS:
        examples = examples_of(arguments.shared, name, held_out=arguments.held_out)
        started = time.process_time()
        faults = [(disagreements(statement, quotes), true) for statement, quotes, true in examples]
        each = (time.process_time() - started) / len(examples)
        total = Counter(true for _, true in faults)
        refused = Counter(
            (str(reason), true) for reasons, true in faults for reason in (*reasons, *["any"][: len(reasons)])
        )
        print(f"{name}: {total[True]} true, {total[False]} false, {each * 1000:.1f} ms of CPU each")
        for reason in sorted({reason for reason, _ in refused}, key=lambda reason: (-refused[reason, True], reason)):
            true, false = (refused[reason, side] / total[side] for side in (True, False))
            print(f"  {reason:26} refuses {true:6.1%} of true, {false:6.1%} of false")


if __name__ == "__main__":
    main()
