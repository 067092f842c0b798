"""Export as one self-contained HTML file, with no scripts."""

from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from citeproof_publish.exports.blocks import Outline

_TEMPLATES = Environment(
    loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


def write(outline: Outline) -> bytes:
    runs = [(shape, list(blocks)) for shape, blocks in groupby(outline.blocks, key=lambda block: block.shape)]
    return _TEMPLATES.get_template("report.html").render(outline=outline, runs=runs).encode()
