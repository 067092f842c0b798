"""A PDF's page as a picture."""

import io
from contextlib import closing

import pypdfium2

_LONG_SIDE_PIXELS = 1_800


def page_png(data: bytes, number: int) -> bytes | None:
    """Return the page, counted from 1, as it is shown. Return None if there is none or it cannot be drawn."""
    file = io.BytesIO()
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            pdf.init_forms()
            with closing(pdf[number - 1]) as page:
                page.render(scale=_LONG_SIDE_PIXELS / max(page.get_size())).to_pil().save(file, "PNG", compress_level=3)
    except pypdfium2.PdfiumError:
        return None
    return file.getvalue()
