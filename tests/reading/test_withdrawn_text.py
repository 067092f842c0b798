"""What an author struck out, commented out or left unticked is not stored."""

import io

import pikepdf
import pytest

from citeproof_documents.check_boxes import without_unticked
from tests.reading import pdfs
from tests.reading.documents import STRUCK, WRITERS, run, saved, word_with
from tests.reading.texts import paragraph, read, text_of


@pytest.mark.parametrize("suffix", [suffix for suffix in WRITERS if suffix != "pdf"])
def test_struck_out_text_is_dropped(suffix):
    assert paragraph(suffix, "It costs ", ("45", STRUCK), " 52 euros.") == "It costs 52 euros."


def test_text_that_an_annotation_strikes_out_is_dropped():
    mark = "/Annots[<</Subtype/StrikeOut/Rect[0 0 600 800]/QuadPoints[86 709 100 709 86 697 100 697]>>]"
    assert text_of("a.pdf", pdfs.pdf(pdfs.text(50, 100, "The fee: 45 52 euros."), extra=mark)) == "The fee: 52 euros."


def test_markdown_drops_comments_and_open_tasks_but_not_code():
    typed = "A <!-- not\n9 --> port.\n\n<!--\nOld.\n\nOlder.\n-->\n"
    typed += "- [ ] Flooded\n  twice.\n- [x] Dry. `~~a~~`\n\n```\n~~b~~\n```"
    assert text_of("a.md", typed) == "A port.\n\n\n- [x] Dry. `~~a~~`\n\n```\n~~b~~\n```"


@pytest.mark.parametrize("suffix", [suffix for suffix in WRITERS if suffix != "pdf"])
def test_an_unticked_option_is_dropped(suffix):
    assert paragraph(suffix, "Roof: ☐ asbestos ☒ steel") == "Roof: ☒ steel"


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("Survey.\n\n☐ It flooded.\n\n☒ It is dry.", "Survey.\n\n☒ It is dry."),
        ("Survey:\n[ ] It flooded.\n[x] It is dry.", "Survey:\n[x] It is dry."),
        ("It is a shell. Yes ☐ No ☒ It has 9 staff.", "It is a shell. No ☒ It has 9 staff."),
        ("It is a shell. Yes ☐\tNo ☒", "It is a shell. No ☒"),
        ("It flooded. ☐\n\nIt is old.", "It is old."),
        ("Large\t☒\tSmall\t☐\nNew\t☐\tOld\t☐\n", "Large\t☒\t\t\n"),
        ("Risk\tYes\tNo\nFlood\t☐\t☒\nFire\t☐\t☐\n", "Risk\tYes\tNo\nFlood\t\t☒\n"),
        ("Port\tShips\tOpen\nOslo\t12\t☐\n", "Port\tShips\tOpen\nOslo\t12\tno\n"),
        ("□ A bullet.", "□ A bullet."),
    ],
)
def test_a_box_takes_its_own_label_with_it(typed, kept):
    assert without_unticked(typed) == kept


def test_form_boxes_count_only_when_ticked():
    field = '<w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val="{}"/></w:checkBox></w:ffData></w:fldChar></w:r>'
    assert text_of("a.docx", word_with(field.format(0) + run(" Wet."), field.format(1) + run(" Dry."))) == "☒ Dry."
    assert text_of("a.html", "<p><input type=checkbox> Wet.<p><input type=checkbox checked> Dry.") == "☒ Dry."
    field = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres%d}}}{\fldrslt}}"
    assert text_of("a.rtf", rf"{{\rtf1 {field % 0} Wet.\par {field % 1} Dry.\par}}") == "☒ Dry."
    items = r"\begin{itemize}\item[$\square$] Wet. \item[$\boxtimes$] Dry.\end{itemize}"
    assert text_of("a.tex", items) == "☒ Dry."


def test_a_pdf_form_gives_its_values_and_its_ticked_boxes():
    page = pdfs.text(50, 100, "Staff: ________") + pdfs.text(66, 140, "It flooded.") + pdfs.text(66, 180, "It is dry.")
    box = "<</Subtype/Widget/FT/Btn/T({0})/V/{0}/AS/{0}/AP<</N<</{0} null>>>>/Rect[50 {1} 60 {2}]>>"
    fields = "<</Subtype/Widget/FT/Tx/T(n)/V(96)/Rect[78 696 130 710]>>" + box.format("Off", 658, 668)
    with pikepdf.open(io.BytesIO(pdfs.pdf(page, extra=f"/Annots[{fields}{box.format('Yes', 618, 628)}]"))) as form:
        form.pages[0].Annots = [form.make_indirect(widget) for widget in form.pages[0].Annots]
        form.pages[0].Annots[2].AP.N.Yes = form.make_stream(b"")
        form.Root.AcroForm = {"/Fields": form.pages[0].Annots}
        assert text_of("a.pdf", saved(form)) == "Staff: 96\n\n☒ It is dry."


def test_boxes_that_are_drawn_count_only_when_ticked():
    page = "50 658 10 10 re S 50 618 10 10 re S\n" + pdfs.rule(50, 172, 60, 182) + pdfs.rule(60, 172, 50, 182)
    assert (
        text_of("a.pdf", pdfs.pdf(page + pdfs.lines(66, 140, "It flooded.", "It is dry.", pitch=40))) == "☒ It is dry."
    )


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("It is a shell. Yes [ ] No [X]", "It is a shell. No ☒"),
        ("| Done | Task |\n| [ ] | Roof mended |\n| [x] | Well dug |", "| Done | Task |\n| [x] | Well dug |"),
        ("Set rows = [ ] first.", "Set rows = [ ] first."),
        ("\uf0a8 It flooded.\n\uf0fe It is dry.", "☑ It is dry."),
    ],
)
def test_typed_boxes_count_only_when_ticked(typed, kept):
    assert text_of("a.txt", typed) == kept


@pytest.mark.parametrize(
    "withdrawn",
    ['<span style="text-decoration: line-through">45</span>', "<span hidden>45</span>", "%% 45 %%"],
)
def test_markdown_drops_what_its_html_or_a_comment_hides(withdrawn):
    assert text_of("a.md", f"It costs {withdrawn} 52 euros.") == "It costs 52 euros."


def test_what_is_listed_under_an_open_task_goes_with_it():
    assert text_of("a.md", "- [ ] It leaks.\n  - In 3 places.\n- [x] It is dry.") == "- [x] It is dry."


def test_a_struck_out_cell_keeps_its_column():
    cells = "<tr><td>Oslo<td class=line-through>8<td>9<tr><td>Moss<td>3<td>4"
    stored = text_of("a.html", f"<table><tr><th>Port<th>2023<th>2024{cells}</table>")
    assert stored == "Port\t2023\t2024\nOslo\t\t9\nMoss\t3\t4"


def test_a_box_whose_state_was_not_saved_affirms_nothing_and_is_named():
    item = read("a.rtf", r"{\rtf1 Survey.\par {\field{\*\fldinst { FORMCHECKBOX }}{\fldrslt {}}} It flooded.\par}")
    assert (item.text.strip(), item.left_out[0][:24]) == ("Survey.", "options with a check box")


def test_a_page_gives_the_values_of_its_form():
    form = "<p>Term: <select><option>1 year<option selected>3 years</select> <textarea>Two dogs.</textarea>"
    assert text_of("a.html", form) == "Term: 3 years Two dogs."
