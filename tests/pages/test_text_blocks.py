from hypothesis import given
from hypothesis import strategies as st

from citeproof_contracts.evidence import Context, Quote, Stance
from citeproof_publish.presentation.evidence import ShownSource
from citeproof_publish.presentation.view import ReportView
from citeproof_publish.web.text_blocks import excerpt_of, split_blocks
from citeproof_text import quotes_in
from tests.pages import samples


def marked(passages):
    return [text for passage in passages for row in passage.rows for text, on in row if on]


@given(st.text("ab é🚢.,\n\r", max_size=60), st.integers(-5, 65), st.integers(-5, 65))
def test_exactly_the_span_is_marked_and_no_text_is_lost(text, start, end):
    passages = list(split_blocks(text, start, end))
    shown = "".join(piece for passage in passages for row in passage.rows for piece, _ in row)
    assert "".join(shown.split()) == "".join(text.split())
    assert "".join("".join(marked(passages)).split()) == "".join(text[max(start, 0) : max(end, 0)].split())


def test_a_tables_row_is_shown_under_its_header():
    table = samples.document(
        "Results", "Revenue, in millions\n| Segment | 2025 |\n|---|---|\n| Cars | 5 |\n| Freight | 23 |"
    )
    caption, rows = excerpt_of(quotes_in(table)[-1])
    assert caption.rows == ((("Revenue, in millions", False),),)
    assert rows.rows == ((("Segment", False), ("2025", False)), (("Freight", True), ("23", True)))


def test_sentences_that_follow_each_other_are_one_quote():
    report = samples.checked(samples.CARRIED)
    (claim,) = report.claims
    others = [
        samples.labelled(samples.ANNUAL, text).replace(source_ref="1")
        for text in ("Costs fell.", "It was a busy year.")
    ]
    (shown,) = ReportView(report.replace(claims=(claim.replace(evidence=(*claim.evidence, *others)),))).claims.values()
    quotes = [citation.evidence for citation in shown.citations if citation.evidence.stance is Stance.SUPPORTS]
    assert [quote.quote for quote in quotes] == [f"It was a busy year. {samples.CARRIED}", "Costs fell."]
    assert all(samples.ANNUAL.text[quote.start : quote.end] == quote.quote for quote in quotes)


def test_a_file_is_named_without_the_users_folders():
    (source,) = samples.brief("Why?", {"Report": "It rained."}).sources
    for path in ("/home/ann/q3.pdf", "../../q3.pdf", "C:\\Users\\ann\\q3.pdf"):
        assert ShownSource(source.replace(external_id=path)).publisher == "q3.pdf"


def test_a_wide_row_is_shown_with_each_cell_beside_its_columns_name():
    table = samples.document("Results", "In millions\nSegment\tQ1\tQ2\tQ3\tQ4\nCars\t1\t2\t3\t4\nFreight\t5\t6\t7\t8")
    caption, rows = excerpt_of(quotes_in(table)[-1])
    assert caption.rows == ((("In millions", False),),)
    assert [name for (name, _), _ in rows.rows] == ["Segment", "Q1", "Q2", "Q3", "Q4"]
    assert marked([rows]) == ["Freight", "5", "6", "7", "8"]


def test_a_row_under_a_groups_label_stays_in_one_table_with_its_header():
    row, context = "Net income\t5,844\t5,007", Context(table="In millions\n\t2022\t2021\nOTHER INCOME")
    caption, table = excerpt_of(Quote(source_ref="1", quote=row, start=0, end=len(row), context=context))
    assert caption.shape == "paragraph"
    assert [cells[0][0] for cells in table.rows] == ["", "OTHER INCOME", "Net income"]
