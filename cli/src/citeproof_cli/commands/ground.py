"""`citeproof ground`."""

from typing import Annotated

import typer

from citeproof_cli.options import RESEARCH, Batch, Json, Scope, require_one_of

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def ground(
    sentence: Annotated[str | None, typer.Argument(help="The sentence, in quotes.", show_default=False)] = None,
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    passage: Annotated[list[str] | None, typer.Option(metavar="TEXT...", help="What the sentence cites.")] = None,
    source: Annotated[list[str] | None, typer.Option(metavar="PATH|URL", help="A whole file or page it cites.")] = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Check whether the given passages support a sentence, as the guard does for reports."""
    from citeproof_cli.runner import Runner

    require_one_of({"a sentence": sentence, "--batch": batch})
    require_one_of({"--passage": passage or source or None, "--batch": batch})
    runner = Runner("ground", Scope(source=source), as_json, ("reranker", "judge", "large_judge"))
    if batch:
        runner.batch(batch, "sentence", "passages")
    runner.one({"sentence": sentence, "passages": [*(passage or ()), *(more or ())]})
