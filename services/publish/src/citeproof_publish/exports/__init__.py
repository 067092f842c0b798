"""Export a report as a file, with one exporter for each format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module

from citeproof_contracts import bundle
from citeproof_contracts.formats import Format
from citeproof_publish.exports import data, spreadsheet
from citeproof_publish.exports.outline import outline_of
from citeproof_publish.presentation.view import View


@dataclass(frozen=True)
class Material:
    """An exporter's input. `url` is the report's page; `documents` are the full texts for a bundle, by id."""

    view: View
    url: str
    documents: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Exporter:
    media_type: str
    write: Callable[[Material], bytes]


def _written_by(module: str) -> Callable[[Material], bytes]:
    """Return a writer that imports `module` on first use, so that start-up does not load a typesetter."""
    return lambda export_input: import_module(f"{__name__}.{module}").write(outline_of(export_input.view))


_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
EXPORTERS = {
    Format.MD: Exporter("text/markdown", _written_by("markdown")),
    Format.HTML: Exporter("text/html", _written_by("html")),
    Format.DOCX: Exporter(_DOCX, _written_by("word")),
    Format.PDF: Exporter("application/pdf", _written_by("pdf")),
    Format.CSV: Exporter("text/csv", lambda export_input: spreadsheet.write(export_input.view)),
    Format.JSON: Exporter("application/json", lambda export_input: data.report(export_input.view)),
    Format.CLAIMREVIEW: Exporter("application/ld+json", lambda m: data.claim_review(m.view, m.url)),
    Format.BUNDLE: Exporter("application/zip", lambda m: bundle.pack(m.view.report, m.documents)),
}
