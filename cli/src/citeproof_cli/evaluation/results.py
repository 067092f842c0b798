"""Output of `citeproof eval`: the metrics, and each row's outcome."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TextIO

from citeproof_cli import output
from citeproof_cli.evaluation.evaluator import Outcome
from citeproof_cli.evaluation.measures import Measures

_PERCENTAGES = ("leak", "kept", "opposite", "answer", "gold", "refusal", "citation_accuracy", "wrong", "figures")


def show(about: Mapping[str, object], measures: Measures, outcomes: Sequence[Outcome] = (), *, as_json: bool) -> None:
    by_kind: defaultdict[str, list[float]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.case.kind:
            by_kind[outcome.case.kind].append(outcome.right)
    if as_json:
        kinds = {kind: {"right": sum(rights), "rows": len(rights)} for kind, rights in sorted(by_kind.items())}
        rounded = {name: value and round(value, 4) for name, value in measures.items()}
        output.emit({**about, **rounded, **({"by_kind": kinds} if kinds else {})})
        return
    rows = [
        (name.replace("_", " "), _format_measure(name, value)) for name, value in measures.items() if value is not None
    ]
    rows += [(f"  {kind}", f"{sum(r):g} of {len(r)}") for kind, r in sorted(by_kind.items()) if sum(r) < len(r)]
    output.console().print(output.plain(", ".join(f"{name} {value}" for name, value in about.items())), style="bold")
    output.table(("measure", "value"), rows)
    output.console().print()


def _format_measure(name: str, value: float) -> str:
    # `right` is a share of questions, but a count of claims.
    share = name.startswith(_PERCENTAGES) or (name == "right" and isinstance(value, float))
    return f"{value:.1%}" if share else f"{round(value, 3):g}"


def write_rows(file: TextIO, task: str, outcomes: Sequence[Outcome]) -> None:
    for case, given, right, error, report in outcomes:
        asked = case.model_dump(mode="json", exclude={"documents", "passages", "evidence"}, exclude_none=True)
        result = {"task": task, "given": given, "right": right, "error": error, "run_id": report and report.run_id}
        print(json.dumps(asked | result), file=file, flush=True)
