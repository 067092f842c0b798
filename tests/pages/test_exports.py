import csv
import io
import json
import re
import zipfile

import docx
import lxml.html
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.formats import Format
from citeproof_contracts.report import Report, Unchecked
from citeproof_contracts.runs import Status
from citeproof_publish.exports import EXPORTERS, ExportInput
from citeproof_publish.presentation.view import ReportView
from citeproof_publish.presentation.wording import one_line
from tests.pages import samples
from tests.pages.samples import CARRIED, HOSTILE, VESSELS

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
CONTROLS = re.compile("[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f-\x9f\u202e]")
WRITTEN = [Format.MD, Format.HTML, Format.DOCX, Format.PDF]


def export(report, format):
    return EXPORTERS[format].write(
        ExportInput(ReportView(report), "https://citeproof.example/runs/1", signing_key=bytes(32))
    )


def tree(report, format):
    text = export(report, format).decode()
    # This parser has no footnotes, and would take their definitions for links.
    return lxml.html.fromstring(
        MARKDOWN.render(re.sub(r"(?m)^\[\^\d+\]: ", "\n", text)) if format is Format.MD else text
    )


def read_back(report, format):
    """The text that a reader of the file sees, without its white space."""
    if format is Format.PDF:
        text = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(export(report, format)))
    elif format is Format.DOCX:
        parts = zipfile.ZipFile(io.BytesIO(export(report, format)))
        roots = (lxml.etree.fromstring(parts.read(f"word/{name}.xml")) for name in ("document", "footnotes"))
        text = "".join(node.text for root in roots for node in root.iter("{*}t"))
    else:
        text = tree(report, format).xpath("(//body | self::div)[1]")[0].text_content()
    return packed(text)


def packed(text):
    return "".join(text.split())


def rows_of(report):
    return list(csv.DictReader(io.StringIO(export(report, Format.CSV).decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def hostile():
    report = samples.brief("Why?", {HOSTILE: f"The fleet is {HOSTILE} large."}, url="javascript:alert(4)")
    return report.replace(title=HOSTILE, unchecked=(Unchecked(what=HOSTILE, reason=HOSTILE),))


@pytest.mark.parametrize("format", WRITTEN)
def test_a_draft_has_its_verdicts_and_footnotes_with_both_sides_quoted(format):
    text = read_back(samples.checked(CARRIED, VESSELS), format)
    for expected in (
        "(Supported)",
        "(Disputed)",
        "register.example",
        "Contradicts, page 3: “Northgate operates 11 vessels.”",
    ):
        assert packed(expected) in text


@pytest.mark.parametrize("format", WRITTEN)
def test_markup_formulas_and_escapes_stay_text(hostile, format):
    text = read_back(hostile, format)
    assert text.count(packed(one_line(HOSTILE))) >= 6
    assert not CONTROLS.search(text)


@pytest.mark.parametrize("format", [Format.MD, Format.HTML])
def test_outside_text_makes_no_element_and_no_link(hostile, format):
    page = tree(hostile, format)
    assert not page.xpath("//script | //img | //code | //a[not(starts-with(@href, '#'))]")


@given(st.text("\\`*_[]()<>|~#^{}!&$:-+=.1 aw/;", min_size=1).filter(str.strip))
def test_any_title_and_note_read_back_from_markdown_as_they_were(text):
    report = Report(
        run_id="1", kind="brief", status=Status.PARTIAL, title=text, unchecked=(Unchecked(what=text, reason="x"),)
    )
    page = tree(report, Format.MD)
    assert page.findtext(".//h1") == one_line(text)
    assert [item.text for item in page.iter("li")] == [f"{one_line(text)} (x)"]


def test_no_cell_of_a_csv_is_a_formula(hostile):
    rows = rows_of(hostile)
    cells = [cell for row in rows for cell in row.values()]
    assert rows[0]["source"] == f"'{one_line(HOSTILE)}"
    assert not any(cell.startswith(tuple("=+-@\t\r")) or CONTROLS.search(cell) for cell in cells)


def test_a_csv_has_a_row_for_each_quote_and_for_a_sentence_with_none():
    rows = rows_of(samples.checked(VESSELS, "Northgate has 3 hotels."))
    assert [(row["verdict"], row["stance"], row["page"]) for row in rows] == [
        ("DISPUTED", "SUPPORTS", "3"),
        ("DISPUTED", "CONTRADICTS", "3"),
        ("INSUFFICIENT_EVIDENCE", "", ""),
    ]


def test_json_is_exact_and_still_safe_in_a_terminal(hostile):
    text = export(hostile, Format.JSON).decode()
    assert Report.model_validate_json(text) == hostile
    assert not CONTROLS.search(text)


def test_a_pdf_has_a_glyph_for_every_letter_of_other_scripts():
    report = samples.brief("Доход 收入 الدخل", samples.SCRIPTS | {"שלום 한국어": "ราคา 14 हिन्दी Ελληνικά です"})
    letters = {c for c in report.title + "".join(claim.statement for claim in report.claims) if c.isalpha()}
    fonts = set(re.findall(rb"/BaseFont ?/\w+\+(\w+)", export(report, Format.PDF)))
    assert letters <= set(read_back(report, Format.PDF))
    assert all(
        any(script in font for font in fonts) for script in (b"Arabic", b"CJK", b"Hebrew", b"Thai", b"Devanagari")
    )


def test_a_docx_has_real_footnotes_and_sets_arabic_right_to_left():
    report = samples.brief("ما الدخل؟", samples.SCRIPTS)
    body = docx.Document(io.BytesIO(export(report, Format.DOCX))).element
    assert body.xpath("//w:footnoteReference/@w:id") == ["1", "2", "3"]
    assert body.xpath("//w:p[w:pPr/w:bidi]//w:t/text()")[0] == "ما الدخل؟"
    assert all(packed(text) in read_back(report, Format.DOCX) for text in samples.SCRIPTS.values())


@pytest.mark.parametrize("format", WRITTEN)
def test_contested_figures_stand_side_by_side(format):
    after = read_back(samples.market("4.2", "9", "5"), format).partition("Contestedfigures")[2]
    assert re.search(
        r"study0.example\s*4.2billionUSD.*study2.example\s*5billionUSD.*study1.example\s*9billionUSD", after
    )


@pytest.mark.parametrize("format", [*WRITTEN, Format.CSV])
def test_a_removed_sentence_is_counted_and_never_shown(format):
    report = samples.brief("How many?", {"Report": VESSELS}, written=["Northgate operates 987 vessels."])
    text = packed(export(report, format).decode()) if format is Format.CSV else read_back(report, format)
    assert "1sentence:" in text
    assert "987vessels" not in text


def test_claim_review_rates_a_claim_and_each_sentence_of_a_draft():
    review = json.loads(export(samples.checked(CARRIED), Format.CLAIMREVIEW))
    assert (review["@type"], review["claimReviewed"], review["datePublished"]) == ("ClaimReview", CARRIED, "2026-05-04")
    assert review["reviewRating"]["ratingValue"] == review["reviewRating"]["bestRating"]
    text = export(samples.checked(VESSELS, "It has </script> 3 hotels."), Format.CLAIMREVIEW)
    assert [each["reviewRating"].get("ratingValue") for each in json.loads(text)] == [2, None]
    assert b"<" not in text


def test_claim_review_is_refused_for_a_report_with_no_verdict():
    with pytest.raises(CiteproofError, match="is for a check"):
        export(samples.market("4"), Format.CLAIMREVIEW)


@pytest.mark.parametrize("sentences", [["It has 3 hotels."], [CARRIED, "It has 3 hotels."]])
@pytest.mark.parametrize("form", [Format("md"), Format.CLAIMREVIEW])
def test_what_could_not_be_judged_is_not_said_to_be_unsettled_by_the_sources(sentences, form):
    report = samples.checked(*sentences)
    assert b"not fully checked" not in export(report, form)
    text = export(report.replace(claims=(*report.claims[:-1], report.claims[-1].replace(unjudged=True))), form)
    assert text.count(b"not fully checked") >= 1
    assert b"do not settle" not in text
