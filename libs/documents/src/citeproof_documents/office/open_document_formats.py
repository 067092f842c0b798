"""OpenDocument's data styles, written as the number formats that Excel and `format_cell` know."""

from lxml.etree import _Element as Element

from citeproof_documents.office.markup import attribute, name_of

_DATE_PARTS = {"day": "d", "month": "m", "year": "y", "hours": "h"}


def number_formats(*parts: Element) -> dict[str | None, str]:
    """Return the number format of each data style of these parts, by the style's name."""
    kinds = ("{*}number-style", "{*}percentage-style", "{*}currency-style", "{*}date-style", "{*}text-style")
    styles = {attribute(style, "name"): style for part in parts for style in part.iter(*kinds)}
    sections = {name: _section(style) for name, style in styles.items()}

    def conditional(rule: Element) -> str:
        condition = (attribute(rule, "condition") or "").removeprefix("value()").replace("!=", "<>")
        return f"[{condition}]{sections.get(attribute(rule, 'apply-style-name'), '')}"

    return {
        name: ";".join([*map(conditional, style.iterfind("{*}map")), sections[name]]) for name, style in styles.items()
    }


def _section(style: Element) -> str:
    has_text_between_digits = style.find("*/{*}embedded-text") is not None
    return "General" if has_text_between_digits else "".join(_code(piece, style) for piece in style)


def _code(piece: Element, style: Element) -> str:
    match name_of(piece):
        case "number":
            places = attribute(piece, "decimal-places")
            whole = "0" * min(int(attribute(piece, "min-integer-digits") or 1), 20) or "#"
            digits = f"{whole}.{'0' * min(int(places), 20)}" if places else "General"
            return digits + "," * (len((attribute(piece, "display-factor") or "").partition(".")[0]) // 3)
        case "scientific-number" | "fraction":
            return "General"
        case "text" | "currency-symbol":
            # A symbol that the file leaves to the reader's locale is the one that the cell shows.
            text = (piece.text or ("¤" if name_of(piece) == "currency-symbol" else " ")).replace('"', "")
            return f'"{text}"'.replace("%", '"%"' if name_of(style) == "percentage-style" else "%")
        case name:
            return _DATE_PARTS.get(name, "")
