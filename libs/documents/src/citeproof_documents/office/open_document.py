"""The readers for OpenDocument text (ODT) and spreadsheets (ODS). Tracked changes are taken as accepted."""

import io
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from odfdo import Document

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import heading, join_blocks, one_line
from citeproof_documents.check_boxes import box
from citeproof_documents.equations import equation_text
from citeproof_documents.file import File, UnreadableError, UnreadableReason
from citeproof_documents.list_numerals import BULLET, numeral
from citeproof_documents.office.fonts import Font
from citeproof_documents.office.markup import name_of, parse_xml
from citeproof_documents.office.open_document_charts import open_chart_blocks
from citeproof_documents.office.open_document_formats import number_formats
from citeproof_documents.office.workbooks import CellFormatter, Merge, with_merges, workbook_content
from citeproof_documents.tables import CURRENCY, table_blocks

_DROPPED = ("text:tracked-changes", "office:annotation", "svg:title", "svg:desc", "text:number", "office:forms")
_PLAIN = Font()
_SPACES = ("text:s", "text:tab", "text:line-break")
_CELLS = "table:table-cell | table:covered-table-cell"
_ROWS = "table:table-row | */table:table-row | table:table-row-group//table:table-row"
# Empty cells are repeated to the edge of the sheet.
_MOST_REPEATS = 1_000


def read_open_document(file: File) -> Content:
    document: Any = Document(io.BytesIO(file.data))
    if b"encryption-data" in document.container.get_part("META-INF/manifest.xml"):
        raise UnreadableError(UnreadableReason.NEEDS_PASSWORD, "it is encrypted; save a copy without a password")
    reader = _Reader(document)
    return reader.workbook(file) if document.get_type() == "spreadsheet" else reader.text()


def _count(element: Any, name: str) -> int:
    return min(int(element.get_attribute_string(name) or 1), _MOST_REPEATS)


class _Reader:
    def __init__(self, document: Any) -> None:
        self.document = document
        parts = (document.get_part(name) for name in ("styles.xml", "content.xml"))
        self._styles = {
            style.get_attribute_string("style:name"): style
            for part in parts
            for style in part.get_elements("/*/*/*[@style:name][not(self::style:font-face)]")
        }
        self._formats = number_formats(
            *(
                parse_xml(style.serialize(with_ns=True).encode())
                for style in self._styles.values()
                if "number:" in style.tag
            )
        )
        self._charts: list[str] = []
        self._properties: dict[tuple[str | None, str], str] = {}
        self._notes: list[str] = []
        self._left_out: list[str] = []
        self._counters: dict[str | None, list[int]] = {}

    def text(self) -> Content:
        blocks = list(self._blocks(self.document.body))
        notes = (f"[{number}] {note}" for number, note in enumerate(self._notes, 1))
        title = self.document.meta.title or next((one.lstrip("# ") for one in blocks[:10] if one[:1] == "#"), "")
        return Content(text=join_blocks([*blocks, *notes]), title=title, left_out=tuple(self._left_out))

    def workbook(self, file: File) -> Content:
        sheets = {}
        for table in self.document.body.get_elements("table:table"):
            name = table.get_attribute_string("table:name") or ""
            hidden = self._property(table.get_attribute_string("table:style-name"), "table:display") == "false"
            sheets[name] = None if hidden else self._rows(table, CellFormatter(name))
        return workbook_content(sheets, file)

    def _property(self, name: str | None, attribute: str) -> str:
        """Return a property of the style or of the nearest style that it is based on."""
        if (name, attribute) not in self._properties:
            self._properties[name, attribute] = ""
            if (style := self._styles.get(name)) is not None:
                own = style.xpath(f"descendant-or-self::*/@{attribute}")
                parent = style.get_attribute_string("style:parent-style-name")
                self._properties[name, attribute] = str(own[0]) if own else self._property(parent, attribute)
        return self._properties[name, attribute]

    def _font(self, style: str | None, outer: Font) -> Font:
        line, position = (self._property(style, f"style:text-{name}") for name in ("line-through-style", "position"))
        return Font(
            self._property(style, "style:font-name") or outer.name,
            self._property(style, "text:display") == "none" or (line != "none" if line else outer.struck),
            bool(re.match(r"super|[1-9]", position)) if position else outer.raised,
            position.startswith(("sub", "-")) if position else outer.lowered,
        )

    def _blocks(self, container: Any, font: Font = _PLAIN) -> Iterator[str]:
        for element in container.children:
            if element.tag in ("text:p", "text:h"):
                text = one_line(self._inline(element, font))
                level = _count(element, "text:outline-level")
                yield heading(text, level) if element.tag == "text:h" and container.tag != "table:table-cell" else text
                yield from self._charts
                self._charts = []
                for frame in element.get_elements("draw:*"):
                    yield from self._blocks(frame)
            elif element.tag == "table:table":
                yield from table_blocks(self._rows(element, None))
            elif element.tag == "text:list":
                yield from self._list(element, element.get_attribute_string("text:style-name"), 0)
            elif element.tag not in _DROPPED:
                yield from self._blocks(element)

    def _list(self, element: Any, style: str | None, depth: int) -> Iterator[str]:
        counters = self._counters.setdefault(style, [])
        if not depth and not element.xpath("@text:continue-list | @text:continue-numbering[.='true']"):
            counters.clear()
        for item in element.children:
            inner = item.get_elements("text:list")
            own = [block for block in self._blocks_outside_lists(item) if block]
            if own and item.tag == "text:list-item":
                counters[depth:] = [counters[depth] + 1 if depth < len(counters) else 0]
                if own[0][0] != "#":
                    own[0] = f"{self._number(style, counters)} {own[0]}".strip()
            yield from own
            for nested in inner:
                yield from self._list(nested, style, depth + 1)

    def _blocks_outside_lists(self, item: Any) -> Iterator[str]:
        for nested in item.get_elements("text:list"):
            item.delete(nested)
        return self._blocks(item)

    def _number(self, style: str | None, counters: list[int]) -> str:
        """Return a list item's number. `counters` say how many items precede it at each depth."""
        levels = [level.attributes for level in self._styles[style].children] if style in self._styles else []
        own = levels[len(counters) - 1] if len(levels) >= len(counters) else {}
        if not own.get("style:num-format"):
            return BULLET if "text:bullet-char" in own else ""
        numerals = [
            numeral(int(level.get("text:start-value", 1)) + count, level.get("style:num-format", "1"))
            for level, count in zip(levels, counters, strict=False)
        ]
        shown = ".".join(numerals[-int(own.get("text:display-levels", 1)) :])
        return f"{own.get('style:num-prefix', '')}{shown}{own.get('style:num-suffix', '')}"

    def _inline(self, element: Any, outer: Font) -> str:
        font = self._font(element.get_attribute_string("text:style-name"), outer)
        pieces = [font.show(element.text or "")]
        for child in element.children:
            pieces += (self._piece(child, font), font.show(child.tail or ""))
        return "".join(pieces)

    def _piece(self, element: Any, font: Font) -> str:
        if element.tag in _SPACES:
            return " "
        if element.tag == "text:note" and not font.struck:
            self._notes.append(" ".join(block for body in element.children[1:] for block in self._blocks(body)))
            return f"[{len(self._notes)}]"
        if element.tag == "draw:control":
            control = self.document.body.xpath(
                f"//form:checkbox[@form:id={element.get_attribute_string('draw:control')!r}]"
            )
            state = control[0].attributes if control else None
            return (
                f"{box(ticked=state.get('form:current-state') == 'checked')} {state.get('form:label', '')}"
                if state
                else ""
            )
        if "CHECKBOX" in element.attributes.get("field:type", ""):
            return box(ticked=bool(element.xpath("*[@field:name='Checkbox_Checked'][@field:value='true']")))
        if element.tag.startswith("draw:"):
            for path in element.xpath("draw:object-ole/@xlink:href"):
                self._note_unread(str(path).removeprefix("./"))
            return "".join(self._object(str(path)) for path in element.xpath("draw:object/@xlink:href"))
        return "" if element.tag in _DROPPED else self._inline(element, font)

    def _object(self, path: str) -> str:
        """Return an embedded equation's text. A chart follows its paragraph, and any other object is left out."""
        name = path.removeprefix("./").rstrip("/")
        root = parse_xml(self.document.container.get_part(f"{name}/content.xml"))
        if name_of(root) == "math":
            return equation_text(root)
        if blocks := open_chart_blocks(root):
            self._charts += blocks
        else:
            self._note_unread(name)
        return ""

    def _note_unread(self, name: str) -> None:
        self._left_out.append(f"{one_line(name)}: unsupported_format: an embedded object; save the document as PDF")

    def _rows(self, table: Any, formatter: CellFormatter | None) -> Iterator[list[str]]:
        columns = [
            column.get_attribute_string("table:default-cell-style-name")
            for column in table.get_elements("table:table-column | */table:table-column")
            for _ in range(_count(column, "table:number-columns-repeated"))
        ]
        rows: list[list[str]] = []
        merges: list[Merge] = []
        for element in table.get_elements(_ROWS):
            row: list[str] = []
            for cell in element.get_elements(_CELLS):
                height, width = (_count(cell, f"table:number-{axis}-spanned") for axis in ("rows", "columns"))
                if height * width > 1:
                    merges.append(Merge(len(rows), len(rows) + height, len(row), len(row) + width))
                style = cell.get_attribute_string("table:style-name") or next(
                    iter(columns[len(row) : len(row) + 1]), None
                )
                row += [self._cell(cell, style, formatter)] * _count(cell, "table:number-columns-repeated")
            while row and not row[-1]:
                row.pop()
            rows += (row[:] for _ in range(_count(element, "table:number-rows-repeated")))
        return with_merges(rows, merges)

    def _cell(self, cell: Any, style: str | None, formatter: CellFormatter | None) -> str:
        font, stated = self._font(style, _PLAIN), cell.attributes
        kind = stated.get("office:value-type") if formatter else None
        number_format = self._formats.get(self._property(style, "style:data-style-name"), "")
        if formatter and kind == "date":
            return one_line(
                font.show(formatter.text(datetime.fromisoformat(stated["office:date-value"]), number_format))
            )
        if formatter and kind in ("float", "percentage", "currency"):
            currency = stated.get("office:currency", "")
            plain = {"percentage": "General%", "currency": f'General" {currency}"'}.get(kind, "General")
            shown = CURRENCY.search(cell.text_recursive.replace("(", ""))
            symbol = shown[0] if shown else f" {currency} "
            text = formatter.text(float(stated["office:value"]), number_format or plain)
            return one_line(font.show(text.replace("¤", symbol)))
        text = " ".join(self._blocks(cell, font))
        return one_line(formatter.text(text) if formatter else text)
