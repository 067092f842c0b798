"""`citeproof ask`."""

from typing import Annotated

import typer

from citeproof_cli.options import RESEARCH, Batch, Json, Scope, require_one_of, with_option_groups

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
@with_option_groups
def ask(
    scope: Scope,
    question: Annotated[str | None, typer.Argument(help="The question, in quotes.", show_default=False)] = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Answer a question with a cited brief, or say that the sources do not cover it."""
    from citeproof_cli.runner import Runner

    require_one_of({"a question": question, "--batch": batch})
    runner = Runner("brief", scope, as_json, ("reranker",))
    if batch:
        runner.batch(batch, "question")
    runner.one({"question": question})
