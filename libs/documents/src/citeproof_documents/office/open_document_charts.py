"""The figures behind a chart in an OpenDocument file, which keeps them in a table of its own."""

from lxml.etree import _Element as Element

from citeproof_documents.blocks import one_line
from citeproof_documents.office.markup import attribute
from citeproof_documents.office.number_formats import format_cell
from citeproof_documents.office.open_document_formats import number_formats
from citeproof_documents.scales import states_scale
from citeproof_documents.tables import table_blocks


def open_chart_blocks(chart: Element) -> list[str]:
    """Return the chart's table, or nothing if the object is no chart."""
    titles = [_text(title) for title in chart.iterfind(".//{*}chart//{*}title")]
    rows = [list(row) for row in chart.iterfind(".//{*}chart/{*}table//{*}table-row")]
    formats = number_formats(chart)
    by_style = {attribute(style, "name"): attribute(style, "data-style-name") for style in chart.iter("{*}style")}

    def format_of(element: Element) -> str:
        return formats.get(by_style.get(attribute(element, "style-name")), "General")

    # An axis is labelled more coarsely than its data, so only its percent sign is taken.
    axes = [format_of(axis) for axis in chart.iter("{*}axis") if attribute(axis, "dimension") == "y"]
    shows_shares = bool(chart.xpath("//@*[local-name() = 'percentage'][. = 'true']"))
    default = "General%" if len(axes) == 1 and "%" in axes[0] and not shows_shares else "General"
    series = [own if (own := format_of(one)) != "General" else default for one in chart.iter("{*}series")]
    in_rows = bool(chart.xpath("//@*[local-name() = 'series-source'][. = 'rows']"))

    def cell_text(cell: Element, row: int, column: int) -> str:
        if (value := attribute(cell, "value")) is None or value == "NaN":
            return "" if value else _text(cell)
        number_format = dict(enumerate(series, 1)).get(row if in_rows else column, "General")
        return format_cell(float(value), number_format, scaled=states_scale(" ".join(titles)))

    grid = [[cell_text(cell, number, at) for at, cell in enumerate(row)] for number, row in enumerate(rows)]
    return table_blocks([*([title] for title in titles), *grid]) if grid else []


def _text(element: Element) -> str:
    return one_line(" ".join("".join(map(str, line.itertext())) for line in element.iter("{*}p")))
