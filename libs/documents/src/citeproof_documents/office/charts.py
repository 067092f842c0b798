"""The figures behind a chart in Word or PowerPoint, as a table with a column for each series."""

from lxml.etree import _Element as Element
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

from citeproof_documents.blocks import one_line
from citeproof_documents.office.number_formats import format_cell
from citeproof_documents.scales import states_scale
from citeproof_documents.tables import table_blocks


def chart_blocks(chart: Element) -> list[str]:
    titles = [
        one_line("".join(text.text or "" for text in title.iter("{*}t", "{*}v"))) for title in chart.iter("{*}title")
    ]
    # The series of a scatter chart each have their own values of x.
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    # A series that the author filtered out is kept deeper down, in an extension.
    for series in chart.iterfind(".//{*}plotArea/*/{*}ser"):
        name = one_line(series.findtext("{*}tx//{*}v") or "")
        scaled = states_scale(" ".join([name, *titles]))
        values = _points(series, ("val", "yVal"), _shown_format(series, chart), scaled=scaled)
        named = tables.setdefault(tuple(_categories(series).items()), [])
        named.append((name, values))
        if shares := _shown_shares(series):
            named.append((f"Share of {name}" if name else "Share", shares))
    blocks: list[str] = []
    for categories, named in tables.items():
        columns = [dict(categories), *(values for _, values in named)]
        rows = [[column.get(index, "") for column in columns] for index in sorted(set().union(*columns))]
        header = ["", *(name for name, _ in named)]
        blocks += table_blocks([*([title] for title in titles), header, *rows])
    return blocks


def _categories(series: Element) -> dict[int, str]:
    """Return each point's label. A group's name, such as the year over its quarters, goes before each of its labels."""
    labels = _points(series, ("cat", "xVal"))
    for level in series.findall("{*}cat//{*}lvl")[1:]:
        starts = {int(point.get("idx", 0)): one_line(point.findtext("{*}v") or "") for point in level}
        group = ""
        for index in sorted(labels):
            group = starts.get(index, group)
            labels[index] = f"{group} {labels[index]}".strip()
    return labels


def _shown_shares(series: Element) -> dict[int, str]:
    """Return the percentages with which a pie is labelled, which the file does not store."""
    labels = series.findall("{*}dLbls") or series.xpath("../*[local-name() = 'dLbls']")
    is_pie = next(series.iterancestors("{*}pieChart", "{*}pie3DChart", "{*}doughnutChart"), None) is not None
    if not is_pie or not labels or labels[0].find("{*}showPercent[@val='1']") is None:
        return {}
    points = series.iterfind("{*}val//{*}pt")
    sizes = {int(point.get("idx", 0)): abs(float(point.findtext("{*}v") or 0)) for point in points}
    stated = [one.get("formatCode", "") for one in labels[0].iterfind("{*}numFmt")]
    number_format = next((code for code in stated if "%" in code), "0%")
    total = sum(sizes.values())
    return {index: format_cell(size / total, number_format) for index, size in sizes.items() if total}


def _shown_format(series: Element, chart: Element) -> str | None:
    """Return the format of the series' labels or else of the one value axis, where it is not that of the data."""
    plot = series.getparent()
    formats = series.findall("{*}dLbls/{*}numFmt") or ([] if plot is None else plot.findall("{*}dLbls/{*}numFmt"))
    # The axis and labels of a pie or a stacked share are in percent whatever the data is in.
    shares = plot is not None and plot.xpath(".//*[@val='percentStacked' or (local-name()='showPercent' and @val='1')]")
    if not formats and len(chart.findall(".//{*}valAx")) == 1:
        axis = chart.find(".//{*}valAx/{*}numFmt")
        # An axis is labelled more coarsely than its data, so only its percent sign is taken.
        is_percent = axis is not None and "%" in axis.get("formatCode", "").replace('"%"', "").replace("\\%", "")
        return "General%" if is_percent and not shares else None
    return formats[0].get("formatCode") if formats and formats[0].get("sourceLinked") != "1" and not shares else None


def _points(
    series: Element, names: tuple[str, str], shown: str | None = None, *, scaled: bool = False
) -> dict[int, str]:
    points: dict[int, str] = {}
    for values in (found for name in names for found in series.iterfind(f"{{*}}{name}")):
        numeric = any(True for _ in values.iter("{*}numCache", "{*}numLit"))
        own = values.findtext(".//{*}formatCode") or "General"
        for point in values.iter("{*}pt"):
            text = point.findtext("{*}v") or ""
            number_format = point.get("formatCode") or own
            if shown and not (shown == "General%" and number_format != "General"):
                number_format = shown
            value: object = text
            if numeric and text[-1:].isdigit():
                value = from_excel(float(text)) if is_date_format(number_format) else float(text)
            points.setdefault(int(point.get("idx", 0)), one_line(format_cell(value, number_format, scaled=scaled)))
    return points
