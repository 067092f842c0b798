"""`citeproof check`."""

from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from citeproof_cli.options import RESEARCH, Batch, Json, Scope, require_one_of, with_option_groups
from citeproof_contracts.errors import CiteproofError, Code

if TYPE_CHECKING:
    from citeproof_cli.runner import Runner
    from citeproof_contracts.report import Report

app = typer.Typer()

ReviewedOutput = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="REVIEWED.docx", help="Write the draft with comments and tracked changes."),
]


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
    file: Annotated[
        Path | None,
        typer.Option(metavar="DRAFT", help="Check each factual sentence of a draft, in any format that `add` reads."),
    ] = None,
    cited: Annotated[bool, typer.Option("--cited", help="Check the draft against the pages that it links.")] = False,
    fail_on: Annotated[FailOn | None, typer.Option(case_sensitive=False, help="Exit with 1 on such a result.")] = None,
    reviewed: ReviewedOutput = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Check a claim, or a whole draft, against your sources."""
    from citeproof_cli.runner import Runner

    require_one_of({"a claim": claim, "--file": file, "--batch": batch})
    runner = Runner(
        "check", scope, as_json, ("reranker", "judge", "large_judge"), lambda r: bool(fail_on and fail_on.met_by(r))
    )
    if file:
        _check_draft(runner, file, reviewed, cited=cited)
    if reviewed:
        raise CiteproofError(Code.INVALID_INPUT, "--output: needs a draft, given with --file")
    if batch:
        runner.batch(batch, "claim")
    runner.one({"claim": claim, "cited": cited})


def _check_draft(runner: "Runner", file: Path, reviewed: Path | None, *, cited: bool) -> NoReturn:
    from citeproof_cli.drafts import DraftSource, check_output_path

    draft = DraftSource.read(file, runner.scope.password)
    if reviewed:
        check_output_path(reviewed, file)
        runner = replace(runner, on_published=partial(draft.write_reviewed, path=reviewed))
    runner.one(draft.typed_fields(), lambda client: {**draft.uploaded_fields(client), "cited": cited})
