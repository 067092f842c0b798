"""A live display of a run's progress through its stages."""

from collections.abc import Iterable

from rich.text import Text

from citeproof_cli.output import console
from citeproof_contracts.runs import Progress, RunState


def show_stages(run: RunState, steps: Iterable[Progress]) -> None:
    done, questions = 0, 0
    with console(stderr=True).status(_line(run, done, "")) as status:
        for step in steps:
            done, questions = (done, questions + 1) if step.question_ref else (run.stages.index(step.stage) + 1, 0)
            notes = [f"{questions} done"] * bool(questions) + [f"${step.cost_usd:.3f}"] * bool(step.cost_usd)
            status.update(_line(run, done, ", ".join(notes)))


def _line(run: RunState, done: int, note: str) -> Text:
    styles = ["green"] * done + ["bold"] + ["dim"] * len(run.stages)
    stages = Text(" › ").join(Text(stage, style) for stage, style in zip(run.stages, styles, strict=False))
    return stages.append(f"  {note}", "dim")
