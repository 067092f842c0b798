"""Export a report as a file, with one exporter for each format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from citeproof_contracts import bundle
from citeproof_contracts.drafts import WORD_MEDIA_TYPE
from citeproof_contracts.formats import Format
from citeproof_judgement import signatures
from citeproof_publish.exports import data, spreadsheet
from citeproof_publish.exports.outline import outline_of
from citeproof_publish.presentation.view import ReportView


@dataclass(frozen=True)
class ExportInput:
    """An exporter's input. `url` is the report's page; a bundle takes full `documents`, by id, and a key."""

    view: ReportView
    url: str
    documents: Mapping[str, str] = field(default_factory=dict)
    signing_key: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class Exporter:
    media_type: str
    write: Callable[[ExportInput], bytes]


# These are imported on first use, so that start-up does not load a typesetter.
def _write_markdown(export_input: ExportInput) -> bytes:
    from citeproof_publish.exports import markdown

    return markdown.write(outline_of(export_input.view))


def _write_html(export_input: ExportInput) -> bytes:
    from citeproof_publish.exports import html

    return html.write(outline_of(export_input.view))


def _write_word(export_input: ExportInput) -> bytes:
    from citeproof_publish.exports import word

    return word.write(outline_of(export_input.view))


def _write_pdf(export_input: ExportInput) -> bytes:
    from citeproof_publish.exports import pdf

    return pdf.write(outline_of(export_input.view))


def _write_bundle(export_input: ExportInput) -> bytes:
    report = export_input.view.report.replace(changed_sources=())
    return bundle.pack(report, export_input.documents, partial(signatures.sign, export_input.signing_key))


EXPORTERS = {
    Format.MD: Exporter("text/markdown", _write_markdown),
    Format.HTML: Exporter("text/html", _write_html),
    Format.DOCX: Exporter(WORD_MEDIA_TYPE, _write_word),
    Format.PDF: Exporter("application/pdf", _write_pdf),
    Format.CSV: Exporter("text/csv", lambda export_input: spreadsheet.write(export_input.view)),
    Format.JSON: Exporter("application/json", lambda export_input: data.report(export_input.view)),
    Format.CLAIMREVIEW: Exporter("application/ld+json", lambda m: data.claim_review(m.view, m.url)),
    Format.BUNDLE: Exporter("application/zip", _write_bundle),
}
