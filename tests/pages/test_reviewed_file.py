"""The user's own Word file, given back with comments and tracked changes."""

import io
import zipfile

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citeproof_contracts.errors import CiteproofError
from citeproof_documents.drafts import read_draft
from citeproof_publish.exports import word
from citeproof_publish.exports.blocks import Outline, Span, paragraph
from citeproof_publish.exports.reviewed import reviewed_file
from citeproof_publish.exports.word import saved
from citeproof_publish.presentation.view import ReportView
from tests.pages import samples, word_files
from tests.pages.samples import OPEN, RIGHT, VESSELS, WRONG
from tests.pages.word_files import accepted_text, changes, comments, resolved, run, with_paragraphs

CORRECTED = [("del", "489"), ("ins", "389")]
BY_ANN = 'w:author="Ann" w:date="2026-01-01T00:00:00Z"'


def review(original, *sentences, edit=None):
    as_read = read_draft("memo.docx", original)
    file = {"name": "memo.docx", "document_id": "0" * 32, "text": as_read if edit else None}
    return reviewed_file(
        ReportView(samples.helped(edit(as_read) if edit else as_read, *sentences, file=file)), original
    )


@pytest.fixture(scope="module")
def busy_memo():
    """A memo with formatting, a link, a table, a comment and another author's changes."""
    document = with_paragraphs(
        run("Net income was ") + run("$4", "<w:b/>") + run("89 mil", "<w:b/><w:i/>") + run(f"lion in 2025. {VESSELS}"),
        f'<w:del w:id="1" {BY_ANN}><w:r><w:delText>No. </w:delText></w:r></w:del>'
        f'<w:ins w:id="2" {BY_ANN}>{run(WRONG)}</w:ins>',
        f'<w:hyperlink w:anchor="top">{run(OPEN)}</w:hyperlink>',
    )
    document.add_comment(document.paragraphs[0].runs[1], "Is this right?", author="Ann")
    for row, texts in zip(
        document.add_table(2, 2).rows, [("Measure", "2025"), ("Net income", "$489 million")], strict=True
    ):
        row.cells[0].text, row.cells[1].text = texts
    original = saved(document)
    return original, review(original, WRONG, VESSELS, WRONG, OPEN, "Net income\t$489 million")


def test_rejecting_every_change_gives_back_the_text_and_formatting_with_other_authors_changes(busy_memo):
    original, result = busy_memo
    assert resolved(result, accept=False) == resolved(original, accept=False)
    assert not word_files.part(result).xpath("//w:ins//w:ins", namespaces=word_files.W)


def test_each_correction_is_a_tracked_change_of_the_figure_alone(busy_memo):
    _, result = busy_memo
    assert changes(result) == [("del", "4"), ("del", "89"), ("ins", "389"), *CORRECTED, *CORRECTED]
    assert accepted_text(result).count("$389 million") == 3


def test_each_sentence_that_needs_attention_has_a_comment_with_quote_source_and_page(busy_memo):
    ann, first, second, dividends, row = comments(busy_memo[1])
    assert (ann[0], ann[2]) == ("Ann", "Is this right?")
    assert [each[1] for each in (first, second, dividends, row)] == [RIGHT, RIGHT, OPEN, "Net income$389 million"]
    assert f"Contradicts: Annual report 2025, page 3\n“{RIGHT}”" in first[2]
    assert "You wrote $489 million" in first[2]
    assert "Nearest quote: Annual report 2025, page 3" in dividends[2]


def test_no_other_part_of_the_file_changes(busy_memo):
    before, after = (zipfile.ZipFile(io.BytesIO(content)) for content in busy_memo)
    assert set(before.namelist()) == set(after.namelist())
    assert {n for n in before.namelist() if before.read(n) != after.read(n)} == {
        "word/document.xml",
        "word/comments.xml",
    }


def test_libreoffice_reads_the_comments_and_changes(busy_memo, tmp_path):
    opened = word_files.opened_in_libreoffice(busy_memo[1], tmp_path)

    def authors(tag):
        return [each.findtext(".//{*}creator") for each in opened.iter(f"{{*}}{tag}")]

    assert sorted(authors("annotation")) == ["Ann", *["citeproof"] * 4]
    assert authors("insertion").count("citeproof") == 3
    assert {"Ann", "citeproof"} == set(authors("deletion"))


def test_a_footnote_is_corrected_and_its_comment_stands_at_its_mark():
    body = paragraph(Span(text=VESSELS), Span(note=1))
    original = word.write(Outline(title=Span(text="Memo"), subtitle="", blocks=(body,), notes=((Span(text=WRONG),),)))
    result = review(original, WRONG)
    assert (changes(result), changes(result, "footnotes")) == ([], CORRECTED)
    mark = "//w:r[w:footnoteReference]/preceding-sibling::*[1][self::w:commentRangeStart]"
    assert word_files.part(result).xpath(mark, namespaces=word_files.W)


def test_only_the_checked_one_of_two_equal_sentences_changes():
    original = word_files.memo(WRONG, VESSELS, WRONG)
    assert accepted_text(review(original, VESSELS, WRONG)).splitlines()[1:] == [WRONG, VESSELS, RIGHT]


def test_a_long_repetitive_file_gets_no_larger_changes():
    original = word_files.memo(*["It was a fine year. " * 7 + WRONG] * 80)
    assert changes(review(original, *[WRONG] * 80)) == CORRECTED * 80


def test_edits_made_since_the_file_was_read_are_tracked_too():
    original = word_files.memo(f"{OPEN} It was a fine year.", WRONG)
    result = review(original, WRONG, edit=lambda text: text.replace(f"{OPEN} ", "").replace("fine", "very good"))
    assert accepted_text(result).splitlines()[1:] == ["It was a very good year.", RIGHT]
    assert resolved(result, accept=False) == resolved(original, accept=False)


@pytest.fixture(scope="module")
def structured_memo():
    document = docx.Document()
    document.add_heading("Results", 1)
    document.add_paragraph(VESSELS)
    for item in ("Buy a ship.", "Sell a quay.", "Hire a crew"):
        document.add_paragraph(item, "List Number")
    document.add_heading("Figures", 1)
    cells = document.add_table(3, 3)._cells
    for cell, text in zip(cells, "Item 2024 2025 Fares 984 1,044 Fuel 70 85".split(), strict=True):
        cell.text = text
    document.add_paragraph("That is all.")
    return saved(document)


@pytest.mark.parametrize(
    ("typed", "retyped", "before", "after"),
    [
        ("2. Sell a quay.\n\n3.", "2.", "Sell a quay.\n", ""),
        ("3. Hire a crew\n\n", "", "Hire a crew\n", ""),
        ("ship.\n\n2. Sell a quay.", "boat.", "ship.\nSell a quay.", "boat."),
        ("# Figures\n", "", "Figures\n", ""),
        ("a crew", "a crew\n\n4. Paint it.", "a crew", "a crew\nPaint it."),
        ("# Results", "# Results\n\nIt was a good year.", "Results", "Results\nIt was a good year."),
        ("# Results", "Hello.\n\n# Results", "Results", "Hello.\nResults"),
        ("is all.", "is all.\n\nThank you.\n\nGoodbye.", "is all.", "is all.\nThank you.\nGoodbye."),
        ("984\t1,044", "948\t1,404", "984\n1,044", "948\n1,404"),
        ("\nFuel\t70\t85", "", "Fuel\n70\n85\n", ""),
        ("Fares\t984\t1,044\n", "", "Fares\n984\n1,044\n", ""),
    ],
)
def test_paragraphs_list_items_cells_and_rows_are_tracked_as_such(structured_memo, typed, retyped, before, after):
    result = review(structured_memo, VESSELS, edit=lambda text: text.replace(typed, retyped))
    assert accepted_text(result) == accepted_text(structured_memo).replace(before, after)
    assert resolved(result, accept=False) == resolved(structured_memo, accept=False)
    assert comments(result) == []


def test_a_deleted_paragraph_is_not_mixed_up_with_the_next_that_begins_alike():
    kept = "It rained. We hired a crew."
    original = word_files.memo(VESSELS, "It rained. The quay is new.", kept)
    result = review(original, VESSELS, edit=lambda text: text.replace("It rained. The quay is new.\n\n", ""))
    assert accepted_text(result).splitlines()[1:] == [VESSELS, kept]


def test_a_new_paragraph_has_the_style_of_the_text_and_not_of_the_heading_beside_it(structured_memo):
    def edit(text):
        return text.replace("# Results", "# Results\n\nGood news.").replace("a crew", "a crew\n\n4. Paint it.")

    paragraphs = docx.Document(io.BytesIO(review(structured_memo, VESSELS, edit=edit))).paragraphs
    assert [each.style.name for each in paragraphs[:7]] == ["Heading 1", *["Normal"] * 2, *["List Number"] * 4]


def test_a_row_whose_figures_all_have_separators_is_changed_in_its_cell():
    document = docx.Document()
    document.add_paragraph(VESSELS)
    for cell, text in zip(document.add_table(2, 2)._cells, ("Item", "2025", "Fares", "1,404"), strict=True):
        cell.text = text
    result = review(saved(document), VESSELS, edit=lambda text: text.replace("1,404", "1,044"))
    assert changes(result) == [("del", "1,404"), ("ins", "1,044")]


def test_a_new_row_is_asked_for_in_a_comment(structured_memo):
    result = review(structured_memo, VESSELS, edit=lambda text: text.replace("Fuel", "Wages\t5\t6\nFuel"))
    assert changes(result) == []
    assert comments(result)[0][2] == "This change could not be tracked. Please add “Wages 5 6”."


def test_an_edit_that_made_a_sentence_supported_has_its_evidence_in_a_comment():
    original = word_files.memo(f"{VESSELS.replace('14', '41')} It was a fine year.", VESSELS)
    ((_, marked, comment),) = comments(review(original, VESSELS, VESSELS, edit=lambda text: text.replace("41", "14")))
    assert marked == VESSELS
    assert comment == f"Supported as changed: {VESSELS}\nSupports: Annual report 2025, page 3\n“{VESSELS}”"


def test_a_reviewed_file_that_is_reviewed_again_gets_no_comment_twice():
    once = review(word_files.memo(OPEN), OPEN)
    assert comments(review(once, OPEN)) == comments(once)


def test_a_change_whose_words_the_file_lacks_is_asked_for_in_a_comment():
    report = samples.helped(f"{VESSELS} {WRONG}", WRONG)
    result = reviewed_file(ReportView(report), word_files.memo(f"{VESSELS} Net income was $500 million in 2025."))
    assert changes(result) == []
    assert comments(result)[-1][2] == "This change could not be tracked. Please replace “489” with “389”."


def test_a_sentence_that_is_in_no_paragraph_as_a_charts_is_commented_on_at_the_start():
    report = samples.helped(f"# Board memo\n\n{OPEN}", OPEN)
    ((_, marked, comment),) = comments(reviewed_file(ReportView(report), word_files.memo()))
    assert (marked, comment.splitlines()[0]) == ("Board memo", f"Insufficient evidence: {OPEN}")


def test_a_markdown_draft_becomes_a_word_file():
    result = reviewed_file(ReportView(samples.memo()), None)
    assert docx.Document(io.BytesIO(result)).paragraphs[0].text == "Northgate: the year in review"
    assert changes(result) == CORRECTED * 2
    assert len(comments(result)) == 3


@pytest.mark.parametrize(
    ("file", "message"),
    [(b"PK nonsense", "cannot be opened"), (word_files.memo("Other words."), "is not the one")],
    ids=["damaged", "other"],
)
def test_a_damaged_file_or_another_one_is_refused(file, message):
    with pytest.raises(CiteproofError, match=message):
        reviewed_file(ReportView(samples.memo()), file)


WORDS = st.lists(st.sampled_from(["the", "fleet", "grew", "1,044", "6.1%", "again.", "(net)"]), min_size=1, max_size=8)


@settings(max_examples=30)
@given(WORDS, WORDS, st.lists(st.integers(0, 80), max_size=6))
def test_however_a_paragraph_is_split_into_runs_accepting_gives_the_edit_and_rejecting_the_original(old, new, cuts):
    before, after = (f"{WRONG} {' '.join(words)}" for words in (old, new))
    edges = [0, *sorted(cuts), None]
    pieces = (before[a:b] for a, b in zip(edges, edges[1:], strict=False))  # noqa: RUF007
    original = saved(
        with_paragraphs("".join(run(text, "<w:b/>" * (n % 2)) for n, text in enumerate(filter(None, pieces))))
    )
    result = review(original, WRONG, edit=lambda _: after)
    assert accepted_text(result) == after.replace("489", "389")
    assert resolved(result, accept=False) == resolved(original, accept=False)


PARAGRAPHS = st.lists(WORDS.map(" ".join), min_size=1, max_size=4)


@settings(max_examples=40)
@given(PARAGRAPHS, PARAGRAPHS)
def test_however_paragraphs_are_edited_accepting_gives_the_new_words_and_rejecting_the_original(old, new):
    original = saved(with_paragraphs(*map(run, (VESSELS, *old))))
    result = review(original, VESSELS, edit=lambda _: "\n\n".join((VESSELS, *new)))
    assert "".join(accepted_text(result).split()) == "".join((VESSELS, *new)).replace(" ", "")
    assert resolved(result, accept=False) == resolved(original, accept=False)
