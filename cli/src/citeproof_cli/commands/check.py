"""`citeproof check`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof_cli.options import RESEARCH, Batch, Json, Scope, require_one_of, with_option_groups

if TYPE_CHECKING:
    from citeproof_contracts.report import Report

app = typer.Typer()


class FailOn(StrEnum):
    CONTRADICTED = "contradicted"
    UNVERIFIED = "unverified"

    def met_by(self, report: "Report") -> bool:
        from citeproof_contracts.claims import Verdict
        from citeproof_contracts.runs import Status

        if self is FailOn.CONTRADICTED:
            return report.verdict is Verdict.CONTRADICTED
        return report.verdict is not Verdict.SUPPORTED or report.status is Status.PARTIAL


@app.command(rich_help_panel=RESEARCH)
@with_option_groups
def check(
    scope: Scope,
    claim: Annotated[str | None, typer.Argument(help="One statement, in quotes.", show_default=False)] = None,
    file: Annotated[Path | None, typer.Option(metavar="DRAFT", help="Check each factual sentence of a draft.")] = None,
    cited: Annotated[bool, typer.Option("--cited", help="Check the draft against the pages that it links.")] = False,
    fail_on: Annotated[FailOn | None, typer.Option(case_sensitive=False, help="Exit with 1 on such a result.")] = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Check a claim, or a whole draft, against your sources."""
    from citeproof_cli.runner import Runner
    from citeproof_cli.text_files import read_text

    require_one_of({"a claim": claim, "--file": file, "--batch": batch})
    runner = Runner("check", scope, as_json, ("reranker", "judge"), lambda r: bool(fail_on and fail_on.met_by(r)))
    if batch:
        runner.batch(batch, "claim")
    runner.one({"claim": claim, "draft": file and read_text(file), "cited": cited})
