"""What a PDF font's name says about its text: weight, slant and redefined characters."""

import ctypes
import io
import re
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from PIL import ImageFont

from citeproof_documents.symbols import private_characters_of

_BOLD = re.compile(r"(?i)bold|black|demi|heavy|-medi(?:ital)?$|CMBX|SFBX|-bd")
_ITALIC = re.compile(r"(?i)ital|oblique|CMTI|SFTI|-(?:bold)?it$")
# Some PDF printers number their fonts, and only the embedded font knows its name.
_NUMBERED = re.compile(r"(?:\w+\+)?(?:F|TT|T|Font)[\dA-F_]+(?:t\d+)?")


class Font(NamedTuple):
    bold: bool
    italic: bool
    characters: dict[int, str]


def font_of(handle: Any) -> Font:
    buffer = ctypes.create_string_buffer(256)
    pdfium.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
    name = buffer.value.decode("latin-1")
    if _NUMBERED.fullmatch(name):
        name = _embedded_name(handle)
    return Font(bool(_BOLD.search(name)), bool(_ITALIC.search(name)), private_characters_of(name))


def _embedded_name(handle: Any) -> str:
    size = ctypes.c_size_t()
    pdfium.FPDFFont_GetFontData(handle, None, 0, size)
    data = (ctypes.c_uint8 * size.value)()
    pdfium.FPDFFont_GetFontData(handle, data, size.value, size)
    try:
        return "-".join(filter(None, ImageFont.truetype(io.BytesIO(bytes(data))).getname()))
    except OSError:
        return ""
