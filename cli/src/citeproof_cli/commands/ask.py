"""`citeproof ask`."""

from typing import Annotated

import typer

from citeproof_cli.options import RESEARCH, Batch, Json, Scope, require_one_of, with_option_groups
from citeproof_contracts.errors import CiteproofError, Code

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
@with_option_groups
def ask(
    scope: Scope,
    question: Annotated[str | None, typer.Argument(help="The question, in quotes.", show_default=False)] = None,
    follow: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="An earlier brief, whose subject, period and sources the question keeps."),
    ] = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Answer a question with a cited brief, or say that the sources do not cover it."""
    from citeproof_cli.runner import Runner

    require_one_of({"a question": question, "--batch": batch})
    if follow and batch:
        raise CiteproofError(Code.INVALID_INPUT, "--follow is for one question, not for --batch")
    runner = Runner("brief", scope, as_json, ("reranker", "reader"))
    if batch:
        runner.batch(batch, "question")
    runner.one({"question": question, "follow": follow})
