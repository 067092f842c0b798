"""Charts, embedded objects and list numbers, which a file computes or stores apart from its text."""

import io

import docx
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.reading.documents import ODF, open_document, packed, run, saved, word_with
from tests.reading.texts import read, text_of


def chart_deck():
    data = CategoryChartData()
    data.categories = ["Oslo", "Moss"]
    data.add_series("Churn", (0.075, 0.12))
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    chart = shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 9, 9, data).chart
    chart.plots[0].has_data_labels = True
    chart.plots[0].data_labels.number_format = "0.0%"
    return deck, chart


def test_a_chart_gives_its_figures_as_its_labels_show_them():
    deck, chart = chart_deck()
    drawing = '<w:r><chart xmlns="urn:c" r:id="c"/></w:r>'
    document = packed(
        {
            "word/document.xml": f"<w:document {nsdecls('w', 'r')}><w:p>{drawing}</w:p></w:document>",
            "word/_rels/document.xml.rels": '<All><Relationship Id="c" Target="charts/a.xml"/></All>',
            "word/charts/a.xml": chart.part.blob,
        }
    )
    assert text_of("a.pptx", saved(deck)) == text_of("a.docx", document) == "Churn\nOslo\t7.5%\nMoss\t12.0%"


def test_an_embedded_object_is_named():
    item = read("a.docx", word_with(run("See:") + '<w:r><w:object><OLEObject xmlns="urn:o"/></w:object></w:r>'))
    assert item.left_out[0].startswith("an object: unsupported_format")


def test_word_gives_headings_and_list_numbers():
    document = docx.Document()
    document.add_heading("Lease", 1)
    document.add_heading("Duties", 2)
    for clause in ("Pay rent.", "Keep quiet."):
        document.add_paragraph(clause, style="List Number")
    assert text_of("a.docx", saved(document)) == "# Lease\n\n## Duties\n\n1. Pay rent.\n\n2. Keep quiet."


def chart_text(kind, data, percentages=False):
    deck = pptx.Presentation()
    plot = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(kind, 0, 0, 9, 9, data).chart.plots[0]
    plot.has_data_labels = True
    plot.data_labels.show_percentage = percentages
    return text_of("a.pptx", saved(deck))


def test_a_group_of_categories_names_each_of_them():
    data = CategoryChartData()
    for year in map(data.add_category, ("2023", "2024")):
        year.add_sub_category("H1")
        year.add_sub_category("H2")
    data.add_series("Orders", (1, 2, 3, 4))
    assert chart_text(XL_CHART_TYPE.LINE, data) == "Orders\n2023 H1\t1\n2023 H2\t2\n2024 H1\t3\n2024 H2\t4"


def test_a_pie_gives_the_percentages_of_its_labels():
    data = CategoryChartData()
    data.categories = ["Rail", "Road"]
    data.add_series("Tonnes", (30, 90))
    assert chart_text(XL_CHART_TYPE.PIE, data, True) == "Tonnes\tShare of Tonnes\nRail\t30\t25%\nRoad\t90\t75%"


def test_an_open_document_chart_gives_its_figures_as_its_labels_show_them():
    styles = '<number:percentage-style style:name="N"><number:number number:decimal-places="1"/>'
    styles += (
        '<number:text>%</number:text></number:percentage-style><style:style style:name="S" style:data-style-name="N"/>'
    )
    label = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    rows = label("Port") + label("Churn"), label("Oslo") + '<table:table-cell office:value="0.075"/>'
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    chart = f'<chart:chart><chart:series chart:style-name="S"/><table:table>{table}</table:table></chart:chart>'
    frame = '<draw:frame><draw:object xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="./A"/></draw:frame>'
    parts = {"A/content.xml": f"<office:document-content {ODF}>{styles}{chart}</office:document-content>"}
    item = read("a.odt", open_document("text", f"<text:p>See.{frame}</text:p>", parts=parts))
    assert (item.text, item.left_out) == ("See.\n\nPort\tChurn\nOslo\t7.5%", ())


def test_an_object_on_a_slide_is_named():
    deck, _ = chart_deck()
    deck.slides[0].shapes.add_ole_object(io.BytesIO(b"PK"), pptx.enum.shapes.PROG_ID.XLSX, 0, 0)
    assert read("a.pptx", saved(deck)).left_out[0].startswith("slide 1: unsupported_format")


def test_items_have_their_numbers_on_a_slide_on_a_page_and_in_latex():
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame
    frame.text = "Pay.\nGo."
    for item in frame.paragraphs:
        item._p.get_or_add_pPr().append(parse_xml(f'<a:buAutoNum {nsdecls("a")} type="arabicPeriod"/>'))
    source = r"\begin{enumerate}\item Pay. \item Go.\end{enumerate}"
    files = {"pptx": saved(deck), "html": "<ol><li>Pay.<li><p>Go.</ol>", "tex": source}
    assert {text_of(f"a.{suffix}", data) for suffix, data in files.items()} == {"1. Pay.\n\n2. Go."}


def test_a_bullet_marks_its_item():
    (document := docx.Document()).add_paragraph("Pay.", style="List Bullet")
    body = '<text:list text:style-name="L"><text:list-item><text:p>Pay.</text:p></text:list-item></text:list>'
    style = '<text:list-style style:name="L"><text:list-level-style-bullet text:bullet-char="o"/></text:list-style>'
    assert text_of("a.docx", saved(document)) == text_of("a.odt", open_document("text", body, style)) == "• Pay."
