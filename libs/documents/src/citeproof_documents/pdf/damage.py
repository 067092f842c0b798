"""Detection of pages whose content is corrupt. PDFium shows what it can of them, and reports nothing."""

import io
import warnings
from collections.abc import Container
from contextlib import suppress

import pikepdf

from citeproof_documents.file import File


def damaged_pages(file: File, blank: Container[int]) -> set[int]:
    """Return the indexes of the pages that cannot be unpacked, and of `blank` pages that hold malformed content."""
    for password in dict.fromkeys(["", file.password or ""]):
        with (
            suppress(pikepdf.PdfError, pikepdf.PasswordError),
            pikepdf.open(io.BytesIO(file.data), password=password) as pdf,
        ):
            return {at for at, page in enumerate(pdf.pages) if _is_damaged(pdf, page, is_blank=at in blank)}
    return set()


def _is_damaged(pdf: pikepdf.Pdf, page: pikepdf.Page, *, is_blank: bool) -> bool:
    contents = page.obj.get("/Contents")
    streams = list(contents) if isinstance(contents, pikepdf.Array) else [] if contents is None else [contents]
    pdf.get_warnings()
    try:
        if not all(isinstance(stream, pikepdf.Stream) for stream in streams):
            return True
        content = b"".join(stream.read_bytes() for stream in streams)
    except (pikepdf.PdfError, pikepdf.DataDecodingError):
        return True
    is_cut_short = any(
        "decod" in str(warning) or "inflate" in str(warning) or "input stream" in str(warning)
        for warning in pdf.get_warnings()
    )
    return (is_cut_short and not content.rstrip().endswith((b"ET", b"Q", b"EMC"))) or (is_blank and _is_noise(page))


def _is_noise(page: pikepdf.Page) -> bool:
    """Return whether the content has instructions that no PDF has. An operator is at most three letters long."""
    with warnings.catch_warnings(action="ignore"):
        try:
            operators = [step.operator.unparse() for step in pikepdf.parse_content_stream(page)]
        except (pikepdf.PdfError, TypeError):
            return True
    return any(name != b"INLINE IMAGE" and (len(name) > 3 or not name.isascii()) for name in operators)
