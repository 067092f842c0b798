import pytest

from citeproof_documents.pdf import ocr
from tests.reading.pdfs import PICTURE, lines, pdf, row, rule, scanned, text
from tests.reading.texts import read, text_of

LEFT = (
    "The harbour handled more freight than in any",
    "earlier year, and the board puts most of the",
    "growth down to the container berth that was",
    "opened in March after some years of delay and",
)
RIGHT = (
    "several changes of contractor, the last of which",
    "finished the quay within the revised budget and",
    "handed it over a week before the first ship was",
    "due to tie up there in the spring.",
)
SENTENCE = " ".join(LEFT + RIGHT)
COLUMNS = lines(50, 100, *LEFT) + lines(310, 100, *RIGHT)


def test_columns_are_read_one_after_the_other():
    assert text_of("a.pdf", pdf(COLUMNS)) == SENTENCE


def test_columns_that_are_drawn_line_by_line_are_too():
    drawn = "".join(row(100 + 12 * at, (50, 310), *pair) for at, pair in enumerate(zip(LEFT, RIGHT, strict=True)))
    assert text_of("a.pdf", pdf(drawn)) == SENTENCE


def test_short_lines_under_both_columns_follow_both():
    page = COLUMNS + text(50, 170, "Signed in Oslo.") + text(450, 200, "The board")
    assert text_of("a.pdf", pdf(page)) == f"{SENTENCE}\n\nSigned in Oslo.\n\nThe board"


def test_a_sentence_crosses_a_page_without_its_running_header_and_keeps_its_pages():
    header = text(50, 20, "Annual report")
    first = header + text(50, 36, "Freight", 16) + lines(50, 700, *LEFT) + text(290, 780, "1")
    item = read("a.pdf", pdf(first, header + lines(50, 36, *RIGHT) + text(290, 780, "2")))
    assert item.text.strip() == f"Annual report\n\n# Freight\n\n{SENTENCE}"
    assert [item.page_at(item.text.index(words)).number for words in (LEFT[-1], RIGHT[0])] == [1, 2]


def test_a_unit_in_the_running_header_stays_on_every_page():
    pages = (text(50, 30, "(in millions of euros)") + text(50, 200, f"Sales were {n}2.") for n in range(1, 4))
    assert text_of("a.pdf", pdf(*pages)).count("in millions") == 3


def test_a_word_divided_at_the_end_of_a_line_is_whole_again():
    page = lines(50, 100, "The dredging went on and the contractor was paid, and the con-", "tractor left in May.")
    assert text_of("a.pdf", pdf(page)).endswith("the contractor left in May.")


XS = (50, 200, 260, 330, 390)


def test_an_unruled_table_keeps_caption_headers_and_empty_cells():
    page = (
        text(50, 80, "Table 1: Results (in millions of euros)")
        + row(100, (215, 350), "Revenue", "Profit")
        + text(50, 107, "Segment")
        + row(114, XS, "", "2025", "2024", "2025", "2024")
        + row(130, XS, "Containers", "1,204.5", "1,100.2", "210.0", "(15.3)")
        + row(146, XS, "Ferries", "45.0", "", "3.1", "2.0")
    )
    assert text_of("a.pdf", pdf(page)).split("\n") == [
        "Table 1: Results (in millions of euros)",
        "Segment\tRevenue\tRevenue\tProfit\tProfit",
        "\t2025\t2024\t2025\t2024",
        "Containers\t1,204.5\t1,100.2\t210.0\t(15.3)",
        "Ferries\t45.0\t\t3.1\t2.0",
    ]


def test_the_lines_of_a_boxed_table_say_which_words_share_a_cell():
    boxes = "".join(rule(45, y, 300, y) for y in (88, 118, 148, 178))
    boxes += "".join(rule(x, 88, x, 178) for x in (45, 120, 220, 300))
    cells = lines(50, 112, "Site") + lines(125, 112, "Work") + lines(225, 100, "Cost (EUR", "thousand)")
    cells += lines(50, 130, "Berth", "10") + lines(125, 130, "New fenders", "Paint") + lines(225, 136, "1,013")
    cells += lines(50, 160, "Quay") + lines(225, 160, "20")
    assert text_of("a.pdf", pdf(boxes + cells)).split("\n") == [
        "Site\tWork\tCost (EUR thousand)",
        "Berth 10\tNew fenders Paint\t1,013",
        "Quay\t\t20",
    ]


def test_a_table_that_runs_on_to_the_next_page_brings_its_header():
    xs = (50, 200, 300)
    first = row(400, xs, "Port", "Ships", "Tonnes") + row(414, xs, "Oslo", "12", "340")
    second = row(200, xs, "Bergen", "7", "95") + row(214, xs, "Narvik", "3", "61")
    assert "Port\tShips\tTonnes\nBergen\t7\t95" in text_of("a.pdf", pdf(first + row(428, xs, "Moss", "1", "8"), second))


def test_text_that_no_reader_sees_is_dropped():
    unseen = text(50, 200, "White.", colour="1 1 1") + text(50, 220, "Tiny.", 0.5) + text(900, 100, "Off the page.")
    assert text_of("a.pdf", pdf(text(50, 100, "Seen.") + unseen)) == "Seen."


def test_a_struck_out_figure_is_no_part_of_the_new_one_and_an_underlined_one_stays():
    page = text(50, 100, "Fee:") + text(73, 100, "1215%") + rule(73, 97, 84, 97) + rule(84, 101, 104, 101)
    assert text_of("a.pdf", pdf(page)) == "Fee: 15%"


def test_cells_that_wrap_side_by_side_are_one_row():
    xs = (50, 200, 300)
    page = row(100, xs, "Region", "Sales", "Comment") + row(112, xs, "Nordic countries", "1,204", "Strong demand")
    page += row(124, xs, "and islands", "", "for containers") + row(136, xs, "Germany", "45", "Weak")
    assert "\nNordic countries and islands\t1,204\tStrong demand for containers\nGer" in text_of("a.pdf", pdf(page))


def test_scanned_pages_are_named_and_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    item = read("a.pdf", pdf(COLUMNS, PICTURE, PICTURE))
    assert item.text.strip() == SENTENCE
    assert [part.split(": ")[:2] for part in item.left_out] == [["pages 2-3", "no_text_layer"]]
    assert "pip install rapidocr" in read("a.pdf", pdf(PICTURE)).reason


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
@pytest.mark.parametrize("degrees", [1.5, 90])
def test_ocr_reads_columns_that_were_scanned_askew(degrees):
    assert text_of("a.pdf", scanned(pdf(COLUMNS), degrees)) == SENTENCE


def test_too_many_pages_are_refused():
    assert read("a.pdf", pdf(*[""] * 5_001)).reason.startswith("input_too_large: its 5,001 pages")
