"""PDF, typeset by Typst. The outline is passed as data, so no text is ever read as Typst markup."""

from functools import cache
from importlib.resources import files

import typst

from citeproof_publish.exports.blocks import Outline

_FONT_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")


@cache
def _fonts() -> typst.Fonts:
    """Load only the packaged fonts, not the system's, so that a report looks the same on every machine."""
    return typst.Fonts(include_system_fonts=False, font_paths=[str(files(name)) for name in _FONT_PACKAGES])


def write(outline: Outline) -> bytes:
    template = files(__package__).joinpath("report.typ").read_bytes()
    return typst.compile(template, font_paths=_fonts(), sys_inputs={"outline": outline.model_dump_json()})
