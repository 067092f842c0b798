"""`citeproof audit` and `signing-keys`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from citeproof_cli import output
from citeproof_cli.options import REPORTS, Json
from citeproof_contracts.errors import CiteproofError, Code

if TYPE_CHECKING:
    from citeproof_judgement.audit import Audit

app = typer.Typer()

_MAX_KEY_FILE_BYTES = 1_000_000


@app.command(rich_help_panel=REPORTS)
def audit(
    bundle: Annotated[Path, typer.Argument(help="From `citeproof export RUN --format bundle`.", show_default=False)],
    key: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE|KEY", help="Refuse a bundle that none of these signed. From `signing-keys`. Repeatable."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check a bundle's signature, hashes, quotes and verdicts again, with no server, model or network."""
    from citeproof_contracts.bundle import DamagedBundleError, unpack
    from citeproof_judgement import audit as auditing

    trusted = {each for given in key for each in _public_keys(given)} if key else None
    try:
        with bundle.open("rb") as file:
            found = auditing.audit(unpack(file), trusted)
    except OSError as error:
        raise CiteproofError(Code.INVALID_INPUT, f"{bundle}: {error.strerror}") from None
    except DamagedBundleError as error:
        found = auditing.Audit(faults=(str(error),))
    if as_json:
        output.emit(found, holds=not found.faults)
    else:
        lines = [
            *_outcome(found),
            *(f"Fault: {fault}" for fault in found.faults),
            *(f"Note: {note}" for note in found.notes),
            *([f"Run {found.run_id}, report.json SHA-256 {found.report_sha256}"] if found.report_sha256 else []),
        ]
        print(*map(output.plain, lines), sep="\n")
    raise typer.Exit(output.Exit.CONDITION_MET if found.faults else output.Exit.DONE)


def _public_keys(given: str) -> set[str]:
    from citeproof_judgement.signatures import public_keys_in

    try:
        with Path(given).open("rb") as file:
            keys, fault = public_keys_in(file.read(_MAX_KEY_FILE_BYTES)), "it holds no Ed25519 public key"
    except OSError as error:
        keys, fault = public_keys_in(os.fsencode(given)), str(error.strerror)
    if not keys:
        message = f"--key {given}: {fault}. Save the deployment's keys with `citeproof signing-keys > keys.pem`"
        raise CiteproofError(Code.INVALID_INPUT, message)
    return keys


def _outcome(found: "Audit") -> list[str]:
    if found.faults:
        return ["The bundle does not hold."]
    counts = ", ".join(f"{name}: {getattr(found, name):,}" for name in ("sentences", "claims", "quotes", "documents"))
    if found.signature == "unsigned":
        return [f"The bundle is unsigned. It is consistent ({counts}), but anyone could have made or changed it."]
    whose = ", which you gave." if found.signature == "trusted" else ". Anyone can make a key: check whose with --key."
    return [f"The bundle holds ({counts}).", f"It is signed by the key {found.key_id}{whose}"]


@app.command("signing-keys", rich_help_panel=REPORTS)
def signing_keys(as_json: Json = False) -> None:
    """Print the public keys that sign this deployment's bundles, as PEM, for `audit --key`."""
    from citeproof_cli.connection import connect

    for key in connect().signing_keys():
        if as_json:
            output.emit(key)
        else:
            state = f"retired on {key.retired_at:%Y-%m-%d}" if key.retired_at else "current"
            print(f"Key {key.key_id}, {state}\n-----BEGIN PUBLIC KEY-----\n{key.public_key}\n-----END PUBLIC KEY-----")
