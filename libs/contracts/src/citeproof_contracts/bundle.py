"""A bundle: a zip of all that is needed to check a report again with no server, model or network."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import IO, Any

from pydantic import Field

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.evidence import Label, Quote
from citeproof_contracts.report import Report
from citeproof_contracts.values import Value

BUNDLE_VERSION, UNSIGNED_VERSION = 2, 1
BUNDLE_BYTES = 1_000_000_000
MANIFEST, REPORT, QUOTES, LABELS = "manifest.json", "report.json", "quotes.jsonl", "labels.jsonl"
SIGNATURE = "signature.json"
# An Ed25519 SubjectPublicKeyInfo in base64. Its start names the algorithm.
PUBLIC_KEY = "MCowBQYDK2VwAyEA[A-Za-z0-9+/]{43}="


class Manifest(Value):
    """A bundle's versions and file hashes. It is derived wholly from the other files, so a change to it shows too."""

    bundle_version: int
    run_id: str | None
    rules_version: str
    sha256: dict[str, str]


class Signature(Value):
    """An Ed25519 signature, in hex, of the bytes of the manifest, and so of every file that the manifest hashes."""

    key_id: str
    public_key: str = Field(pattern=f"^{PUBLIC_KEY}$")
    signature: str = Field(pattern="^[0-9a-f]{128}$")


class SigningKey(Value):
    key_id: str
    public_key: str = Field(description="An Ed25519 key, as the one line between a PEM file's markers.")
    created_at: datetime
    retired_at: datetime | None = Field(description="When it stopped signing. Null for the current key.")


class SigningKeys(Value):
    keys: tuple[SigningKey, ...]


class BundledQuote(Quote):
    quote_ref: int


class BundledLabel(Label):
    claim_ref: str
    quote_ref: int
    void: str | None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def key_id_of(public_key: str) -> str:
    return digest(public_key.encode())[:16]


def document_path(document_id: str) -> str:
    return f"documents/{document_id}.txt"


def listings(report: Report) -> dict[str, bytes]:
    """Return the contents of `quotes.jsonl`, which has each quote once, and of `labels.jsonl`.

    `report` must have been read from JSON. The rows have only the fields that it had, so that a bundle from a release
    with fewer fields still matches.
    """
    numbers: dict[Quote, int] = {}
    labels = []
    for claim in report.claims:
        for item in (*claim.evidence, *claim.voided):
            number = numbers.setdefault(Quote(**_given(item)), len(numbers) + 1)
            labels.append(BundledLabel(**_given(item), claim_ref=claim.ref, quote_ref=number))
    quotes = (BundledQuote(**_given(quote), quote_ref=number) for quote, number in numbers.items())
    return {QUOTES: _lines(quotes), LABELS: _lines(labels)}


def _given(value: Value) -> dict[str, Any]:
    return {name: field for name, field in value if name in value.model_fields_set}


def _lines(rows: Iterable[Value]) -> bytes:
    return "".join(f"{row.model_dump_json(exclude_unset=True)}\n" for row in rows).encode()


def manifest_of(report: Report, files: Mapping[str, bytes]) -> Manifest:
    hashes = {name: digest(content) for name, content in files.items() if name not in (MANIFEST, SIGNATURE)}
    return Manifest(
        bundle_version=BUNDLE_VERSION, run_id=report.run_id, rules_version=report.rules_version, sha256=hashes
    )


def pack(report: Report, documents: Mapping[str, str], sign: Callable[[bytes], Signature]) -> bytes:
    """Return the bundle as a zip. `documents` are whole texts, by id. A report and a key give the same bytes."""
    written = report.model_dump_json(indent=1).encode()
    files = {REPORT: written, **listings(Report.model_validate_json(written))}
    files |= {document_path(document_id): text.encode() for document_id, text in sorted(documents.items())}
    manifest = manifest_of(report, files).model_dump_json(indent=1).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {
            MANIFEST: manifest,
            SIGNATURE: sign(manifest).model_dump_json(indent=1).encode(),
            **files,
        }.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


class DamagedBundleError(Exception):
    """The zip opens, but its files cannot be read as they were written."""


def unpack(bundle: IO[bytes]) -> dict[str, bytes]:
    """Return a bundle's files by name. Nothing is written to disk."""
    try:
        archive = zipfile.ZipFile(bundle)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise CiteproofError(Code.INVALID_INPUT, "this is not a zip, so not a bundle") from None
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if sum(entry.file_size for entry in entries) > BUNDLE_BYTES:
        raise CiteproofError(Code.INPUT_TOO_LARGE, f"the bundle unpacks to over {BUNDLE_BYTES // 10**6:,} MB")
    if len({entry.filename for entry in entries}) < len(entries):
        raise DamagedBundleError("the zip has two files with the same name")
    try:
        return {entry.filename: archive.read(entry) for entry in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise DamagedBundleError(f"the zip is damaged: {error}") from None
