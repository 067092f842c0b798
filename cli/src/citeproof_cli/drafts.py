"""The draft that `check --file` reads, and the reviewed Word file that `--output` writes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citeproof_cli import output
from citeproof_cli.text_files import read_content
from citeproof_client import Client
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.check import CheckInput, is_word_file
from citeproof_contracts.report import Report
from citeproof_documents.drafts import read_draft
from citeproof_documents.file import File
from citeproof_documents.formats import is_typed_text


@dataclass(frozen=True)
class DraftSource:
    """A draft's file, as it was when the check began."""

    path: Path
    content: bytes
    password: str | None = None

    @classmethod
    def read(cls, path: Path, password: str | None) -> "DraftSource":
        if not (content := read_content(path)):
            raise CiteproofError(Code.INVALID_INPUT, f"{path}: is empty")
        return cls(path, content, password)

    @property
    def is_text(self) -> bool:
        return is_typed_text(File(str(self.path), self.content))

    def typed_fields(self) -> dict[str, Any]:
        """Return the input's fields for plain text or Markdown. It is sent as typed, so offsets are the file's."""
        return {"draft": read_draft(str(self.path), self.content)} if self.is_text else {}

    def uploaded_fields(self, client: Client) -> dict[str, Any]:
        """Return the input's fields for any other format, which the server reads."""
        if self.is_text:
            return {}
        read = client.read_draft(self.path, self.password, content=self.content)
        return {"draft": read.draft, "file": read.file}

    def write_reviewed(self, client: Client, report: Report, path: Path) -> None:
        write_reviewed(client, report, path, self.content if is_word_file(str(self.path)) else None)


def write_reviewed(client: Client, report: Report, path: Path, original: bytes | None) -> None:
    content = client.reviewed_file(report.run_id or "", original)
    with output.new_file(path) as file:
        file.write(content)
    output.say(f"Wrote {path}")


def stored_word_file(client: Client, report: Report) -> bytes | None:
    """Return the Word file that a run checked, as the server keeps it, or None if its draft was in another format."""
    if "draft" not in report.input:
        raise CiteproofError(Code.INVALID_INPUT, "--output: that run checked no draft")
    file = CheckInput.model_validate(report.input).file
    try:
        return client.original(file.document_id) if file and file.is_word else None
    except CiteproofError as error:
        if error.code != Code.NOT_FOUND:
            raise
        message = "--output: the Word file is no longer stored; give it again with `citeproof check --file`"
        raise CiteproofError(Code.INVALID_INPUT, message) from None


def check_output_path(path: Path, draft: Path | None) -> None:
    """Refuse a bad `--output` before the run, and not after it."""
    problems = {
        "must end in .docx; `citeproof export` writes other formats": not is_word_file(str(path)),
        f"there is no folder {path.parent}": not path.parent.is_dir(),
        "is the draft itself; give another name": draft and path.exists() and draft.exists() and path.samefile(draft),
    }
    if problem := next((problem for problem, holds in problems.items() if holds), None):
        raise CiteproofError(Code.INVALID_INPUT, f"--output: {problem}")
