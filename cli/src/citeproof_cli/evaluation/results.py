"""Output of `citeproof eval`: the metrics, and each row's outcome."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TextIO

from citeproof_cli import output
from citeproof_cli.evaluation.evaluator import Outcome
from citeproof_cli.evaluation.measures import MEMO_MEASURES, STATEMENT_MEASURES, Measures, mean_or_none, tally

_PERCENTAGES = (
    *("leak", "kept", "opposite", "answer", "gold", "refusal", "citation_accuracy", "wrong", "figures", "as_expected"),
    *MEMO_MEASURES,
)


def show(about: Mapping[str, object], measures: Measures, outcomes: Sequence[Outcome] = (), *, as_json: bool) -> None:
    by_kind: defaultdict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.case.kind:
            by_kind[outcome.case.kind].append(outcome)
    kinds = sorted(by_kind.items())
    if as_json:
        scores = {kind: _scores_of_kind(group) for kind, group in kinds}
        output.emit({**about, **_rounded(measures), **({"by_kind": scores} if scores else {})})
        return
    marks = tally(outcome.marks for outcome in outcomes)
    rows = [
        (name.replace("_", " "), _format_measure(name, value) + (f" ({_count(marks[name])})" if name in marks else ""))
        for name, value in measures.items()
        if value is not None
    ]
    rows += [(f"  {kind}", _describe_kind(group)) for kind, group in kinds if any(each.right < 1 for each in group)]
    output.console().print(output.plain(", ".join(f"{name} {value}" for name, value in about.items())), style="bold")
    output.table(("measure", "value"), rows)
    output.console().print()


def _scores_of_kind(outcomes: Sequence[Outcome]) -> Measures:
    shares = {name: mean_or_none(marks) for name, marks in tally(outcome.marks for outcome in outcomes).items()}
    return {"right": sum(outcome.right for outcome in outcomes), "rows": len(outcomes), **_rounded(shares)}


def _describe_kind(outcomes: Sequence[Outcome]) -> str:
    marks = tally(outcome.marks for outcome in outcomes)
    counts = [f"{name} {_count(marks[name])}" for name in STATEMENT_MEASURES if name in marks]
    return ", ".join(counts) or _count([outcome.right for outcome in outcomes])


def _count(marks: Sequence[float]) -> str:
    return f"{sum(marks):g} of {len(marks)}"


def _rounded(measures: Measures) -> Measures:
    return {name: value and round(value, 4) for name, value in measures.items()}


def _format_measure(name: str, value: float) -> str:
    # `right` is a share of questions, but a count of claims.
    share = name.startswith(_PERCENTAGES) or (name == "right" and isinstance(value, float))
    return f"{value:.1%}" if share else f"{round(value, 3):g}"


def write_rows(file: TextIO, task: str, outcomes: Sequence[Outcome]) -> None:
    for case, given, right, error, report, marks, correction in outcomes:
        asked = case.model_dump(mode="json", exclude={"documents", "passages", "evidence"}, exclude_none=True)
        result = {"task": task, "given": given, "right": right, "error": error, "run_id": report and report.run_id}
        scored = {**marks, **({"correction": correction} if correction else {})}
        print(json.dumps(asked | result | scored), file=file, flush=True)
