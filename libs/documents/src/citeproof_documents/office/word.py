"""The reader for DOCX. It accepts every tracked change, and drops hidden and struck-out text."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import is_table, join_blocks, one_line, to_superscript
from citeproof_documents.file import File
from citeproof_documents.tables import is_amount, repeated_label, table_blocks

# Deleted and moved-away text, the second copy of a drawing, and a ruby's reading aid.
_DROPPED = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt", "{*}rPrChange", "{*}pPrChange")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}
_HEADING = re.compile(r"title|heading 1", re.IGNORECASE)
_TITLE_BLOCKS = 10
_OFF = (None, "0", "false", "off")
# Font sizes, in half points.
_TINY_FONT_SIZES = ("0", "1", "2", "3")


def read_word(file: File) -> Content:
    with ZipFile(io.BytesIO(file.data)) as package:
        return _Document(package).content()


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element, name: str) -> str | None:
    """Return an attribute by its local name, since strict and transitional files use different namespaces."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)


def _property_value(element: Element, path: str) -> str | None:
    """Return the value of the property at `path`: "" if it is present without one, None if it is absent."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    return None if found is None else _attribute(found, "val") or ""


def _nearest_descendants(element: Element, *names: str) -> Iterator[Element]:
    """Yield the nearest descendants with these names, through wrappers such as links, controls and insertions."""
    for child in element:
        if _name(child) in names:
            yield child
        else:
            yield from _nearest_descendants(child, *names)


def _has_tabs(part: str | list[str]) -> bool:
    return isinstance(part, list) and len(part) > 1


class _Document:
    def __init__(self, package: ZipFile) -> None:
        self._package = package
        self._styles = {_attribute(style, "styleId"): style for part in self._parts("styles") for style in part}
        self._notes = {
            (_name(note), _attribute(note, "id")): note for part in self._parts("(foot|end)notes") for note in part
        }
        self._cited: list[Element] = []

    def content(self) -> Content:
        body = next(self._parts("document"))
        blocks = list(self._blocks(body))
        notes = [f"[{number}] {' '.join(self._blocks(note))}" for number, note in enumerate(self._cited[:], 1)]
        margins = dict.fromkeys(block for part in self._parts("(header|footer)") for block in self._blocks(part))
        worded = [block for block in margins if any(map(str.isalpha, block))]
        return Content(text=join_blocks([*blocks, *notes, *worded]), title=self._title(body))

    def _parts(self, name: str) -> Iterator[Element]:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
        for path in sorted(self._package.namelist()):
            if re.fullmatch(rf"word/{name}\d*\.xml", path):
                part = etree.fromstring(self._package.read(path), parser)
                for row in [mark.getparent() for mark in part.iterfind(".//{*}trPr/{*}del/..")]:
                    if row is not None:
                        row.clear()
                etree.strip_elements(part, *_DROPPED)
                yield part

    def _title(self, body: Element) -> str:
        for _, paragraph in zip(range(_TITLE_BLOCKS), _nearest_descendants(body, "p"), strict=False):
            style = self._styles.get(_property_value(paragraph, "pPr/pStyle") or "")
            if style is not None and _HEADING.fullmatch(_property_value(style, "name") or ""):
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
        for element in _nearest_descendants(container, "p", "tbl"):
            if _name(element) == "tbl":
                yield from self._table(element)
                continue
            if any(cells := [one_line(cell) for cell in re.split(r"\t+", self._paragraph_text(element))]):
                yield cells
            for box in _nearest_descendants(element, "txbxContent"):
                yield from self._blocks(box)

    def _paragraph_text(self, paragraph: Element) -> str:
        return "".join(self._run(run, paragraph) for run in _nearest_descendants(paragraph, "r"))

    def _run(self, run: Element, paragraph: Element) -> str:
        if self._is_hidden(run, paragraph):
            return ""
        superscript = self._property(run, paragraph, "vertAlign") == "superscript"
        return "".join(self._piece(child, superscript=superscript) for child in run)

    def _is_hidden(self, run: Element, paragraph: Element) -> bool:
        """Return whether the run is hidden, struck out, too small to read, or white with no background."""
        property_of = partial(self._property, run, paragraph)
        if (
            any(property_of(name) not in _OFF for name in ("vanish", "strike", "dstrike"))
            or property_of("sz") in _TINY_FONT_SIZES
        ):
            return True
        if (property_of("color") or "").upper() != "FFFFFF" or _property_value(run, "rPr/color") is None:
            return False
        boxed = next(paragraph.iterancestors("{*}tc", "{*}txbxContent", "{*}hdr", "{*}ftr"), None) is not None
        backed = paragraph.find(".//{*}shd") is not None or property_of("highlight") or self._is_shaded(paragraph)
        return not (boxed or backed or paragraph.getroottree().find("{*}background") is not None)

    def _is_shaded(self, paragraph: Element) -> bool:
        style = self._styles.get(_property_value(paragraph, "pPr/pStyle") or "")
        return style is not None and style.find(".//{*}shd") is not None

    def _piece(self, element: Element, *, superscript: bool) -> str:
        name = _name(element)
        if name == "t":
            return to_superscript(element.text or "") if superscript else element.text or ""
        if name in _NOTES and (note := self._notes.get((_NOTES[name], _attribute(element, "id")))) is not None:
            if note not in self._cited:
                self._cited.append(note)
            return f"[{self._cited.index(note) + 1}]"
        return _CHARACTERS.get(name, "")

    def _property(self, run: Element, paragraph: Element, name: str) -> str | None:
        """Look a property up on the run, then in its style and its paragraph's style, including their base styles."""
        value = _property_value(run, f"rPr/{name}")
        for style_id in (_property_value(run, "rPr/rStyle"), _property_value(paragraph, "pPr/pStyle")):
            seen: set[str] = set()
            while value is None and style_id and style_id in self._styles and style_id not in seen:
                seen.add(style_id)
                value = _property_value(self._styles[style_id], f"rPr/{name}")
                style_id = _property_value(self._styles[style_id], "basedOn")
        return value

    def _table(self, table: Element) -> list[str]:
        """Return a table's blocks. A nested table follows the outer one, so that the columns of both line up."""
        grid: list[list[str]] = []
        inner: list[str] = []
        rows = [list(_nearest_descendants(row, "tc")) for row in _nearest_descendants(table, "tr")]
        if all(len(cells) <= 1 for cells in rows):
            return [block for cells in rows for cell in cells for block in self._blocks(cell)]
        for row, cells in zip(_nearest_descendants(table, "tr"), rows, strict=True):
            above = dict(enumerate(grid[-1])) if grid else {}
            texts = [""] * int(_property_value(row, "trPr/gridBefore") or 0)
            for cell in cells:
                blocks = list(self._blocks(cell))
                inner += filter(is_table, blocks)
                text = " ".join(block for block in blocks if not is_table(block))
                continues = _property_value(cell, "tcPr/vMerge") in ("", "continue")
                texts.append(text or (repeated_label(above.get(len(texts), "")) if continues else ""))
                texts += [""] * (int(_property_value(cell, "tcPr/gridSpan") or 1) - 1)
            grid.append(texts)
        return table_blocks(grid) + inner
