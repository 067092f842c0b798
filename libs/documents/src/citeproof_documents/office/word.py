"""The reader for DOCX. It accepts every tracked change, and drops hidden and struck-out text."""

import io
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import could_be_title, heading, is_table, join_blocks, one_line
from citeproof_documents.check_boxes import box
from citeproof_documents.equations import equation_text
from citeproof_documents.file import File
from citeproof_documents.office.charts import chart_blocks
from citeproof_documents.office.drawing_text import drawing_paragraphs
from citeproof_documents.office.fonts import Font
from citeproof_documents.office.list_numbers import WordLists
from citeproof_documents.office.markup import attribute, name_of, nearest_descendants, parse_xml, property_value
from citeproof_documents.symbols import symbol_of_field
from citeproof_documents.tables import SPANNED, is_amount, repeated_label, table_blocks

# Deleted and moved-away text, the second copy of a drawing, and a ruby's reading aid.
_DROPPED = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt", "{*}rPrChange", "{*}pPrChange")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_HEADING = re.compile(r"title|heading 1", re.IGNORECASE)
_STYLED_HEADING = re.compile(r"title|heading (\d)", re.IGNORECASE)
_BODY_LEVEL = "9"
_LONGEST_HEADING = 200
# In half points.
_RAISED_POSITION = re.compile(r"[4-9]|[1-9]\d")
_TITLE_BLOCKS = 10
_OFF = (None, "0", "false", "off")
# Font sizes, in half points.
_TINY_FONT_SIZES = ("0", "1", "2", "3")


def read_word(file: File) -> Content:
    with ZipFile(io.BytesIO(file.data)) as package:
        return _Document(package).content()


def _form_field(field: Element) -> str:
    """Return a check box's state or a list's chosen entry. A text field's value follows in runs of its own."""
    if (state := field.find(".//{*}checkBox")) is not None:
        checked = property_value(state, "checked")
        return box(ticked=(property_value(state, "default") if checked is None else checked) not in _OFF)
    entries = [attribute(entry, "val") or "" for entry in field.iterfind(".//{*}listEntry")]
    chosen = int(property_value(field, "ffData/ddList/result") or 0)
    return "".join(entries[chosen : chosen + 1])


def _has_tabs(part: str | list[str]) -> bool:
    return isinstance(part, list) and len(part) > 1


class _Document:
    def __init__(self, package: ZipFile) -> None:
        self._package = package
        self._styles = {attribute(style, "styleId"): style for part in self._parts("styles") for style in part}
        self._notes = {
            (name_of(note), attribute(note, "id")): note for part in self._parts("(foot|end)notes") for note in part
        }
        self._cited: list[Element] = []
        self._lists = WordLists(definition for part in self._parts("numbering") for definition in part)
        self._targets = {
            link.get("Id"): posixpath.normpath(posixpath.join("word", link.get("Target", ""))).lstrip("/")
            for part in self._parts("_rels/document", ".xml.rels")
            for link in part
        }
        self._level = 0
        self._left_out: dict[str, None] = {}

    def content(self) -> Content:
        body = next(self._parts("document"))
        blocks = list(self._blocks(body))
        notes = [f"[{number}] {' '.join(self._blocks(note))}" for number, note in enumerate(self._cited[:], 1)]
        margins = dict.fromkeys(block for part in self._parts("(header|footer)") for block in self._blocks(part))
        worded = [block for block in margins if any(map(str.isalpha, block))]
        return Content(
            text=join_blocks([*blocks, *notes, *worded]), title=self._title(body), left_out=tuple(self._left_out)
        )

    def _parts(self, name: str, suffix: str = ".xml") -> Iterator[Element]:
        for path in sorted(self._package.namelist()):
            if re.fullmatch(rf"word/{name}\d*{re.escape(suffix)}", path):
                part = parse_xml(self._package.read(path))
                for row in [mark.getparent() for mark in part.iterfind(".//{*}trPr/{*}del/..")]:
                    if row is not None:
                        row.clear()
                # A control that was never filled in shows its prompt.
                for prompt in part.findall(".//{*}sdtPr/{*}showingPlcHdr/../../{*}sdtContent"):
                    prompt.clear()
                etree.strip_elements(part, *_DROPPED)
                yield part

    def _title(self, body: Element) -> str:
        for _, paragraph in zip(range(_TITLE_BLOCKS), nearest_descendants(body, "p"), strict=False):
            style = self._styles.get(property_value(paragraph, "pPr/pStyle") or "")
            if style is not None and _HEADING.fullmatch(property_value(style, "name") or ""):
                return one_line(self._paragraph_text(paragraph))
        return ""

    def _blocks(self, container: Element) -> Iterator[str]:
        """Yield paragraphs and tables. Lines whose figures are aligned with tabs count as a table too."""
        for is_typed, parts in groupby(self._contents(container), _has_tabs):
            group = list(parts)
            if is_typed and sum(any(map(is_amount, cells[1:])) for cells in group) > 1:
                yield from table_blocks(group)
            else:
                yield from (part if isinstance(part, str) else " ".join(filter(None, part)) for part in group)

    def _contents(self, container: Element) -> Iterator[str | list[str]]:
        """Yield finished blocks as strings, and each paragraph as a list of the pieces between its tabs."""
        for element in nearest_descendants(container, "p", "tbl", "altChunk"):
            if name_of(element) == "tbl":
                yield from self._table(element)
                continue
            if any(cells := [one_line(cell) for cell in re.split(r"\t+", self._paragraph_text(element))]):
                list_id, depth = (self._paragraph_property(element, f"numPr/{name}") for name in ("numId", "ilvl"))
                cells[0] = f"{self._lists.next_number(list_id, int(depth or 0))} {cells[0]}".strip()
                level = self._heading_level(element, cells) if name_of(container) == "document" else 0
                yield heading(" ".join(cells), level) if level else cells
            yield from self._objects(element)

    def _heading_level(self, paragraph: Element, cells: list[str]) -> int:
        """Return the paragraph's level in the outline, or 0. A short bold line is a heading below the styled ones."""
        style = self._styles.get(property_value(paragraph, "pPr/pStyle") or "")
        named = _STYLED_HEADING.fullmatch("" if style is None else property_value(style, "name") or "")
        outline = self._paragraph_property(paragraph, "outlineLvl")
        if named or (outline and outline != _BODY_LEVEL):
            # Contracts set whole clauses in heading styles.
            if len(text := " ".join(cells)) > _LONGEST_HEADING or (text.endswith(".") and text.count(" ") > 8):
                return 0
            self._level = int(named[1] or 1) if named else int(outline or 0) + 1
            return self._level
        if len(cells) > 1 or not could_be_title(cells[0]):
            return 0
        runs = [run for run in nearest_descendants(paragraph, "r") if (run.findtext("{*}t") or "").strip()]
        return self._level + 1 if runs and all(self._property(run, paragraph, "b") not in _OFF for run in runs) else 0

    def _objects(self, paragraph: Element) -> Iterator[str]:
        """Yield the blocks of a paragraph's text boxes, charts and diagrams, and note the objects that are not read."""
        found = nearest_descendants(paragraph, "txbxContent", "chart", "relIds", "OLEObject")
        for element in [paragraph] if name_of(paragraph) == "altChunk" else found:
            target = self._targets.get(attribute(element, "id") or attribute(element, "dm"), "")
            blocks: list[str] = []
            if name_of(element) == "txbxContent":
                yield from self._blocks(element)
                continue
            if name_of(element) in ("chart", "relIds") and target in self._package.namelist():
                part = parse_xml(self._package.read(target))
                blocks = chart_blocks(part) if name_of(element) == "chart" else drawing_paragraphs(part)
            if not blocks:
                name = posixpath.basename(target) or "an object"
                self._left_out[f"{name}: unsupported_format: an embedded object; save the document as PDF"] = None
            yield from blocks

    def _paragraph_text(self, paragraph: Element) -> str:
        return self._runs(paragraph, paragraph)

    def _runs(self, container: Element, paragraph: Element) -> str:
        return "".join(self._run(run, paragraph) for run in nearest_descendants(container, "r", "oMath", "fldSimple"))

    def _run(self, run: Element, paragraph: Element) -> str:
        if name_of(run) == "oMath":
            for part in [part for part in run.iter("{*}r") if self._is_hidden(part, paragraph)]:
                part.clear()
            return equation_text(run)
        if name_of(run) == "fldSimple":
            return self._runs(run, paragraph) or symbol_of_field(attribute(run, "instr") or "")
        if self._is_hidden(run, paragraph):
            return ""
        alignment = self._property(run, paragraph, "vertAlign")
        raised = alignment == "superscript" or (
            bool(_RAISED_POSITION.fullmatch(property_value(run, "rPr/position") or ""))
            and len(run.findtext("{*}t") or "") < 3
        )
        font = Font(self._property(run, paragraph, "rFonts", "ascii"), raised=raised, lowered=alignment == "subscript")
        return "".join(self._piece(child, font) for child in run)

    def _is_hidden(self, run: Element, paragraph: Element) -> bool:
        """Return whether the run is hidden, struck out, too small to read, or white with no background."""
        property_of = partial(self._property, run, paragraph)
        if (
            any(property_of(name) not in _OFF for name in ("vanish", "strike", "dstrike"))
            or property_of("sz") in _TINY_FONT_SIZES
        ):
            return True
        if (property_of("color") or "").upper() != "FFFFFF" or property_value(run, "rPr/color") is None:
            return False
        boxed = next(paragraph.iterancestors("{*}tc", "{*}txbxContent", "{*}hdr", "{*}ftr"), None) is not None
        backed = paragraph.find(".//{*}shd") is not None or property_of("highlight") or self._is_shaded(paragraph)
        return not (boxed or backed or paragraph.getroottree().find("{*}background") is not None)

    def _is_shaded(self, paragraph: Element) -> bool:
        style = self._styles.get(property_value(paragraph, "pPr/pStyle") or "")
        return style is not None and style.find(".//{*}shd") is not None

    def _piece(self, element: Element, font: Font) -> str:
        name = name_of(element)
        if name == "t":
            return font.show(element.text or "")
        if name == "sym" and (code := attribute(element, "char")):
            return font._replace(name=attribute(element, "font")).show(chr(int(code, 16)))
        if name == "instrText":
            return symbol_of_field(element.text or "")
        if name == "ruby":
            return font.show("".join(text.text or "" for text in element.iter("{*}t")))
        if name == "fldChar":
            return _form_field(element)
        if name in _NOTES and (note := self._notes.get((_NOTES[name], attribute(element, "id")))) is not None:
            if note not in self._cited:
                self._cited.append(note)
            return f"[{self._cited.index(note) + 1}]"
        return _CHARACTERS.get(name, "")

    def _property(self, run: Element, paragraph: Element, name: str, key: str = "val") -> str | None:
        """Look a property up on the run, then in its style and its paragraph's style."""
        styles = property_value(run, "rPr/rStyle"), property_value(paragraph, "pPr/pStyle")
        return self._inherited(run, f"rPr/{name}", key, *styles)

    def _paragraph_property(self, paragraph: Element, name: str) -> str | None:
        return self._inherited(paragraph, f"pPr/{name}", "val", property_value(paragraph, "pPr/pStyle"))

    def _inherited(self, element: Element, path: str, key: str, *style_ids: str | None) -> str | None:
        """Look a property up on the element, then in each style and the styles that it is based on."""
        value = property_value(element, path, key)
        for style_id in style_ids:
            seen: set[str] = set()
            while value is None and style_id and style_id in self._styles and style_id not in seen:
                seen.add(style_id)
                value = property_value(self._styles[style_id], path, key)
                style_id = property_value(self._styles[style_id], "basedOn")
        return value

    def _table(self, table: Element) -> list[str]:
        """Return a table's blocks. A nested table follows the outer one, so that the columns of both line up."""
        grid: list[list[str]] = []
        inner: list[str] = []
        rows = [list(nearest_descendants(row, "tc")) for row in nearest_descendants(table, "tr")]
        if all(len(cells) <= 1 for cells in rows):
            return [block for cells in rows for cell in cells for block in self._blocks(cell)]
        for row, cells in zip(nearest_descendants(table, "tr"), rows, strict=True):
            above = dict(enumerate(grid[-1])) if grid else {}
            texts = [""] * int(property_value(row, "trPr/gridBefore") or 0)
            for cell in cells:
                blocks = list(self._blocks(cell))
                inner += filter(is_table, blocks)
                text = " ".join(block for block in blocks if not is_table(block))
                continues = property_value(cell, "tcPr/vMerge") in ("", "continue")
                texts.append(text or (repeated_label(above.get(len(texts), "")) if continues else ""))
                texts += [SPANNED] * (int(property_value(cell, "tcPr/gridSpan") or 1) - 1)
            grid.append(texts)
        return table_blocks(grid) + inner
