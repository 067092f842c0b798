"""A report as a file."""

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
    """`url` is the report's page; `documents` are the whole texts for a bundle, by id."""

    view: View
    url: str
    documents: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Exporter:
    media_type: str
    write: Callable[[Material], bytes]


def _written_by(module: str) -> Callable[[Material], bytes]:
    """Imported on first use, so that the service does not load a typesetter as it starts."""
    return lambda material: import_module(f"{__name__}.{module}").write(outline_of(material.view))


_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
EXPORTERS = {
    Format.MD: Exporter("text/markdown", _written_by("markdown")),
    Format.HTML: Exporter("text/html", _written_by("html")),
    Format.DOCX: Exporter(_DOCX, _written_by("word")),
    Format.PDF: Exporter("application/pdf", _written_by("pdf")),
    Format.CSV: Exporter("text/csv", lambda material: spreadsheet.write(material.view)),
    Format.JSON: Exporter("application/json", lambda material: data.report(material.view)),
    Format.CLAIMREVIEW: Exporter("application/ld+json", lambda m: data.claim_review(m.view, m.url)),
    Format.BUNDLE: Exporter("application/zip", lambda m: bundle.pack(m.view.report, m.documents)),
}
