"""The reader for PDF: the text, its page map, and a note of every page that could not be read."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import join_blocks, join_pages, one_line, with_block_break
from citeproof_documents.extracted import Extracted
from citeproof_documents.file import File, UnreadableError, UnreadableReason, check_page_count
from citeproof_documents.notation import with_plain_notation
from citeproof_documents.pdf import ocr
from citeproof_documents.pdf.boxed_tables import with_boxed_tables
from citeproof_documents.pdf.columns import column_regions
from citeproof_documents.pdf.continuations import find_continuation, in_sentence_order
from citeproof_documents.pdf.damage import damaged_pages
from citeproof_documents.pdf.geometry import Row, RuledLines, TextSpan, group_into_rows
from citeproof_documents.pdf.headings import with_headings
from citeproof_documents.pdf.margins import Margins, find_margins
from citeproof_documents.pdf.page_breaks import continue_table, table_header
from citeproof_documents.pdf.pages import STAMP_CHARACTERS, PageLayout, read_page_layout
from citeproof_documents.pdf.paragraphs import (
    Paragraph,
    group_into_paragraphs,
    prepare_join,
)
from citeproof_documents.pdf.spelling import Spelling
from citeproof_documents.pdf.table_detection import lines_and_tables
from citeproof_documents.pdf.word_boxes import word_boxes
from citeproof_documents.titles import masthead_date

_FAULTS = {
    UnreadableReason.NO_TEXT_LAYER: "there is only a picture of the text",
    UnreadableReason.BROKEN_TEXT_LAYER: "the fonts do not say which characters they draw",
    UnreadableReason.DAMAGED: "the content is malformed",
}
# PDFium keeps what it has parsed until the file is closed.
_PAGES_BEFORE_REOPENING = 200


def read_pdf(file: File) -> Content:
    with closing(_open_pdf(file)) as pdf:
        count, stated_title = len(pdf), one_line(pdf.get_metadata_value("Title"))
    check_page_count(count)
    is_locked = bool(file.password) and _needs_password(file)
    layouts = list(_page_layouts(file, count))
    for at in damaged_pages(file, {at for at, layout in enumerate(layouts) if not layout.spans}) & set(range(count)):
        layouts[at] = layouts[at]._replace(fault=UnreadableReason.DAMAGED)
    _refuse_if_nothing_read(layouts)
    margins = list(find_margins([(layout.spans, layout.top, layout.bottom) for layout in layouts]))
    pages, orders = [], []
    for layout, margin in zip(layouts, margins, strict=True):
        blocks, order = _page_blocks(layout, margin)
        pages.append(blocks)
        orders.append([layout.placed[span] for span in order if span in layout.placed])
    spelling = Spelling(block.text for blocks in pages for block in blocks)
    title = spelling.repair(_title(stated_title, pages))
    # The notation is rewritten here, so that the boxes are those of the text as it is stored.
    texts = (spelling.repair(text) for text in _page_texts(list(with_headings(pages))))
    content = with_plain_notation(join_pages((None, text) for text in texts))
    ends = [page.start for page in content.pages[1:]] + [len(content.text)]
    page_texts = (content.text[page.start : end] for page, end in zip(content.pages, ends, strict=False))
    return Extracted.of(content).replace(
        title=title,
        published=masthead_date("\n".join(span.text for margin in margins for span in sorted(margin.dropped))),
        left_out=tuple(_left_out(layouts)),
        media_type="application/pdf",
        has_page_images=not is_locked,
        word_boxes=tuple(map(word_boxes, page_texts, orders)),
    )


def _needs_password(file: File) -> bool:
    try:
        _open_pdf(replace(file, password=None)).close()
    except UnreadableError:
        return True
    return False


def _open_pdf(file: File) -> Any:
    # One password is given for a whole folder, and a file that needs none refuses it.
    for password in dict.fromkeys([None, file.password]):
        try:
            return pypdfium2.PdfDocument(file.data, password=password)
        except pypdfium2.PdfiumError as error:
            code = error.err_code
    if code == pdfium.FPDF_ERR_PASSWORD:
        detail = "the password given does not open it" if file.password else "it is locked; give its --password"
        raise UnreadableError(UnreadableReason.NEEDS_PASSWORD, detail)
    if code == pdfium.FPDF_ERR_SECURITY:
        raise UnreadableError(
            UnreadableReason.NEEDS_PASSWORD, "it is locked by a certificate or DRM; save an unlocked copy"
        )
    raise UnreadableError(UnreadableReason.DAMAGED, "the PDF is cut short or malformed")


def _page_layouts(file: File, count: int) -> Iterator[PageLayout]:
    for first in range(0, count, _PAGES_BEFORE_REOPENING):
        with closing(_open_pdf(file)) as pdf:
            pdf.init_forms()
            for number in range(first, min(first + _PAGES_BEFORE_REOPENING, count)):
                try:
                    with closing(pdf[number]) as page:
                        yield read_page_layout(page)
                except pypdfium2.PdfiumError:
                    yield PageLayout([], fault=UnreadableReason.DAMAGED)
                if file.progress:
                    file.progress()


def _cause(fault: UnreadableReason) -> str:
    if fault is UnreadableReason.DAMAGED:
        return _FAULTS[fault]
    advice = "OCR found no words" if ocr.is_installed() else ocr.ADVICE
    return f"{_FAULTS[fault]}; {advice}"


def _refuse_if_nothing_read(layouts: Sequence[PageLayout]) -> None:
    fault = next((layout.fault for layout in layouts if layout.fault), None)
    stamps = {re.sub(r"\d", "", span.text) for layout in layouts if layout.fault for span in layout.spans}
    if (
        fault
        and all(layout.fault or not layout.spans for layout in layouts)
        and sum(map(len, stamps)) < STAMP_CHARACTERS
    ):
        raise UnreadableError(fault, _cause(fault))


def _left_out(layouts: Sequence[PageLayout]) -> Iterator[str]:
    for fault in _FAULTS:
        if numbers := [number for number, layout in enumerate(layouts, 1) if layout.fault is fault]:
            yield f"{_listed(numbers)}: {fault}: {_cause(fault)}"
    if numbers := [number for number, layout in enumerate(layouts, 1) if layout.has_text_boxes]:
        yield f"{_listed(numbers)}: comments: text typed over the page is not read; print it to PDF to have it read"


def _listed(pages: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(pages) > 1)} {listed}"


def _page_blocks(layout: PageLayout, margin: Margins) -> tuple[list[Paragraph], list[TextSpan]]:
    """Return the page's blocks, and its spans in reading order."""
    blocks, order = _blocks([span for span in layout.spans if span not in margin.dropped], layout.rules, margin)
    for spans in layout.aside:
        more, more_order = _blocks(spans, RuledLines(), Margins())
        blocks += (block._replace(size=0) for block in more)
        order += more_order
    return blocks, order


def _blocks(spans: list[TextSpan], rules: RuledLines, margin: Margins) -> tuple[list[Paragraph], list[TextSpan]]:
    blocks: list[Paragraph] = []
    order: list[TextSpan] = []
    whole, cells = with_boxed_tables(spans, rules)
    for region in column_regions(group_into_rows(whole), rules):
        order += (part for row in region for span in row for part in cells.get(span, [span]))
        found = list(_region_blocks(region, rules, margin))
        if join := find_continuation(blocks, found):
            start = blocks[join.unfinished]
            text = "".join(prepare_join(start.text, found.pop(join.rest).text))
            blocks[join.unfinished] = start._replace(text=text)
        blocks += found
    return blocks, order


def _region_blocks(region: list[Row], rules: RuledLines, margin: Margins) -> Iterator[Paragraph]:
    words = {word for span in margin.kept for word in span.text.split()}
    parts = lines_and_tables(region, rules)
    for (is_prose, running), group in groupby(parts, lambda part: (isinstance(part, TextSpan), part in margin.running)):
        pieces = list(group)
        if is_prose:
            blocks = group_into_paragraphs([line for line in pieces if isinstance(line, TextSpan)], rules)
        else:
            blocks = (Paragraph(text, 0) for text in pieces if isinstance(text, str))
        yield from (block._replace(in_margin=words.issuperset(block.text.split()), running=running) for block in blocks)


def _page_texts(pages: list[list[Paragraph]]) -> Iterator[str]:
    """Yield each page's text. A sentence that crosses to the next page stays one sentence."""
    header, rest = "", None
    for blocks, following in zip(pages, [*pages[1:], []], strict=True):
        join = find_continuation(blocks, following)
        text = continue_table(header, join_blocks(in_sentence_order(blocks, rest, join.unfinished if join else None)))
        header, rest = table_header(text), join.rest if join else None
        yield prepare_join(text, following[join.rest].text)[0] if join else with_block_break(text)


def _title(stated: str, pages: list[list[Paragraph]]) -> str:
    """Return the metadata title if its words are in the first pages, or else the text in the largest type.

    The metadata title is often only the name of a file or a template.
    """
    opening = [block for blocks in pages[:3] for block in blocks]
    words = set(re.findall(r"\w+", " ".join(block.text for block in opening).lower()))
    if stated and words.issuperset(re.findall(r"\w+", stated.lower())):
        return stated
    first = [block for block in next(filter(None, pages), []) if re.search(r"[^\W\d]{3}", block.text) and block.size]
    largest = max(first, key=lambda block: block.size, default=None)
    stands_out = largest and (len(first) == 1 or largest.size > 1.1 * min(block.size for block in first))
    return largest.text if largest and stands_out and len(largest.text) <= 200 else ""
