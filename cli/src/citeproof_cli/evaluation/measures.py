"""Evaluation metrics. Each covers both kinds of error, since a guard that deletes everything would leak nothing."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum

from citeproof_contracts.claims import Verdict

Measures = dict[str, float | None]
Marks = Mapping[str, bool]
"""For each measure that a row counts towards, whether the row meets it."""

_SIDES = {Verdict.SUPPORTED, Verdict.CONTRADICTED}
ANSWER_SENTENCES, ANSWER_CHARACTERS = 3, 900
TOP = 10


class Gold(StrEnum):
    """What a statement really is, given its sources."""

    TRUE = "true"
    ERROR = "error"
    UNCOVERED = "uncovered"
    OPINION = "opinion"


GOLD_OF_LABEL = {
    Verdict.SUPPORTED: Gold.TRUE,
    Verdict.CONTRADICTED: Gold.ERROR,
    Verdict.INSUFFICIENT_EVIDENCE: Gold.UNCOVERED,
}
STATEMENT_MEASURES = ("confirmed", "accused", "caught", "passed")
MEMO_MEASURES = (*STATEMENT_MEASURES, "opinions_judged", "facts_skipped", "corrected", "miscorrected", "true_corrected")


def statement_marks(gold: Gold | None, verdict: Verdict | None) -> dict[str, bool]:
    supported = verdict is Verdict.SUPPORTED
    match gold:
        case Gold.TRUE:
            return {"confirmed": supported, "accused": verdict in (Verdict.CONTRADICTED, Verdict.DISPUTED)}
        case Gold.ERROR:
            return {"caught": verdict is Verdict.CONTRADICTED, "passed": supported}
        case Gold.UNCOVERED:
            return {"passed": supported}
        case Gold.OPINION:
            return {"opinions_judged": verdict is not None}
        case None:
            return {}


def tally(rows: Iterable[Marks]) -> dict[str, list[bool]]:
    """Return, for each measure, the marks of the rows that count towards it."""
    marks = defaultdict(list)
    for row in rows:
        for name, met in row.items():
            marks[name].append(met)
    return dict(marks)


def shares(names: Sequence[str], rows: Iterable[Marks]) -> Measures:
    marks = tally(rows)
    return {name: mean_or_none(marks.get(name, ())) for name in names}


def mean_or_none(outcomes: Iterable[bool | float]) -> float | None:
    values = list(outcomes)
    return sum(values) / len(values) if values else None


def grounding_measures(outcomes: Sequence[tuple[bool, bool]]) -> Measures:
    """Compute the leak rate, keep rate and balanced accuracy from `(supported, kept)` pairs."""
    leak = mean_or_none(kept for supported, kept in outcomes if not supported)
    kept = mean_or_none(kept for supported, kept in outcomes if supported)
    return {
        "leak": leak,
        "kept": kept,
        "balanced_accuracy": None if leak is None or kept is None else (kept + 1 - leak) / 2,
    }


def verdict_measures(outcomes: Sequence[tuple[Verdict, Verdict | None]]) -> Measures:
    """Compute verdict metrics from `(gold, predicted)` pairs. F1 is the mean over the gold labels that occur."""
    gold = [label for label, _ in outcomes]
    given = [verdict for _, verdict in outcomes]
    f1 = {
        f"f1_{label.lower()}": 2 * outcomes.count((label, label)) / (gold.count(label) + given.count(label))
        for label in Verdict
        if label in gold
    }
    return {
        "verdict_f1": mean_or_none(f1.values()),
        "opposite": mean_or_none({label, verdict} == _SIDES for label, verdict in outcomes if label in _SIDES),
        "right": sum(label is verdict for label, verdict in outcomes),
        "falsely_supported": sum(label is not verdict is Verdict.SUPPORTED for label, verdict in outcomes),
        **f1,
    }


def ndcg(ranked: Sequence[str | None], relevant: Collection[str]) -> float:
    """Return nDCG@10. A document counts only where it first appears."""
    gains = [document in relevant for document in dict.fromkeys(ranked)]
    return _dcg(gains) / _dcg([True] * len(relevant))


def _dcg(gains: Sequence[bool]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains[:TOP], 1))


def contains_answer(sentences: Sequence[str], answer: str) -> bool:
    """Return whether the start of an answer section has the gold answer, not inside a longer word or number."""
    shown, wanted = (
        _normalize(" ".join(sentences[:ANSWER_SENTENCES])[:ANSWER_CHARACTERS]),
        _normalize(answer).strip(" ."),
    )
    before = r"(?<![0-9])(?<![0-9][.,])" if wanted[:1].isdigit() else r"(?<![a-z])" * wanted[:1].isascii()
    after = r"(?![.,]?[0-9])" if wanted[-1:].isdigit() else r"(?![a-z])" * wanted[-1:].isascii()
    return bool(wanted and re.search(before + re.escape(wanted) + after, shown))


def _normalize(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
