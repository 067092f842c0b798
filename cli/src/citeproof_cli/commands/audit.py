"""`citeproof audit`."""

from pathlib import Path
from typing import Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import REPORTS, Json
from citeproof_contracts.errors import CiteproofError, Code

app = typer.Typer()


@app.command(rich_help_panel=REPORTS)
def audit(
    bundle: Annotated[Path, typer.Argument(help="From `citeproof export RUN --format bundle`.", show_default=False)],
    as_json: Json = False,
) -> None:
    """Check a bundle's hashes, quotes and verdicts again, with no server, model or network."""
    from citeproof_contracts.bundle import DamagedBundleError, unpack
    from citeproof_judgement import audit as auditing

    try:
        with bundle.open("rb") as file:
            found = auditing.audit(unpack(file))
    except OSError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"{bundle}: {error.strerror}") from None
    except DamagedBundleError as error:
        found = auditing.Audit(faults=(str(error),))
    if as_json:
        output.emit(found, holds=not found.faults)
    else:
        counts = ", ".join(
            f"{name}: {getattr(found, name):,}" for name in ("sentences", "claims", "quotes", "documents")
        )
        lines = [
            "The bundle does not hold." if found.faults else f"The bundle holds ({counts}).",
            *(f"Fault: {fault}" for fault in found.faults),
            *(f"Note: {note}" for note in found.notes),
            *([f"Run {found.run_id}, report.json SHA-256 {found.report_sha256}"] if found.report_sha256 else []),
        ]
        print(*map(output.plain, lines), sep="\n")
    raise typer.Exit(output.Exit.CONDITION_MET if found.faults else output.Exit.DONE)
