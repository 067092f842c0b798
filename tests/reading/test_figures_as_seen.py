"""A figure is stored as it is drawn: not lost, not run into its neighbour, and without what was withdrawn."""

import pytest

from tests.reading.documents import LOWERED, run, word_with
from tests.reading.pdfs import lines, pdf, text
from tests.reading.test_sheets import sheet_text
from tests.reading.texts import paragraph, read, text_of


@pytest.mark.parametrize("suffix", ["docx", "pptx", "xlsx", "xls", "odt", "ods", "rtf", "html", "epub", "eml"])
def test_a_lowered_digit_is_no_part_of_the_figure_before_it(suffix):
    assert paragraph(suffix, "CO", ("2", LOWERED), " was 320", ("1", LOWERED), " t.") == "CO2 was 320₁ t."


@pytest.mark.parametrize(("suffix", "start", "mark"), [("srt", "", ","), ("vtt", "WEBVTT\n\n", ".")])
def test_a_number_on_a_cues_last_line_is_kept(suffix, start, mark):
    cues = ["It cured\n240", "patients in", "2024"]
    timed = (f"{at}\n00:00:0{at}{mark}000 --> 00:00:0{at + 1}{mark}000\n{cue}\n\n" for at, cue in enumerate(cues, 1))
    assert text_of(f"a.{suffix}", start + "".join(timed)) == "It cured 240 patients in 2024"


def test_a_symbol_field_gives_its_character():
    field = r'SYMBOL 109 \f "Symbol" \s 12'
    simple = f"<w:fldSimple w:instr='{field}'/>"
    for middle in (simple, f"<w:r><w:instrText>{field}</w:instrText></w:r>"):
        assert text_of("a.docx", word_with(run("75 ") + middle + run("g"))) == "75 µg"
    typed = r'{\rtf1 75 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f3\fs24}}g\par}'
    assert text_of("a.rtf", typed) == "75 µg"


@pytest.mark.parametrize(
    ("content", "stored"),
    [
        (f"<m:oMath><m:r><w:rPr><w:strike/></w:rPr><m:t>32</m:t></m:r>{run('28', 'm')}</m:oMath>", "28"),
        (
            f"<w:r><w:ruby><w:rt>{run('とう')}</w:rt><w:rubyBase>{run('十')}</w:rubyBase></w:ruby></w:r>{run('人')}",
            "十人",
        ),
    ],
    ids=["struck in an equation", "under a reading aid"],
)
def test_word(content, stored):
    assert text_of("a.docx", word_with(content)) == stored


@pytest.mark.parametrize(
    ("name", "typed", "stored"),
    [
        ("a.html", "<p>It costs $<b>49</b><small>99</small> now.</p>", "It costs $49.99 now."),
        ("a.html", '<p>Vans: 7<span style="display:block">12 are ordered</span></p>', "Vans: 7 12 are ordered"),
        ("a.html", '<p><span style="display:block;float:left">T</span>he end.</p>', "The end."),
        ("a.html", '<p><i aria-checked="false"></i>Damp</p><p><i aria-checked="true"></i>Roof</p>', "☒ Roof"),
        ("a.txt", "The fee is 3\u03362\u03360\u0336 280 euros.", "The fee is 280 euros."),
        ("a.txt", "( ) Damp\n(x) Roof\n[] Mould\n[_] Rot\n", "(x) Roof"),
        ("a.txt", "⬜ Damp\n✅ Roof\n", "✅ Roof"),
        ("a.txt", "[____] pays the fee.", "[____] pays the fee."),
        ("a.md", "<del>\n\nThe fee is 90.\n\n</del>\n\nThe fee is 80.", "The fee is 80."),
        ("a.tex", r"\iffalse \ifx ab \fi Fee 90. \fi Fee 80.", "Fee 80."),
        ("a.tex", r"\if0 Fee 90. \fi Fee \bcancel{70}80.", "Fee 80."),
        ("a.tex", r"\newif\ifdraft \ifdraft Fee 90. \else Fee 80. \fi", "Fee 80."),
        ("a.tex", r"\newif\ifdraft \drafttrue \ifdraft Fee 90. \else Fee 80. \fi", "Fee 90."),
        ("a.tex", r"\let\ifdraft\iffalse Fee 80. \ifdraft Fee 90. \fi", "Fee 80."),
        ("a.tex", r"\newcommand{\hide}{\iffalse} Fee 80.", "Fee 80."),
        ("a.tex", r"It is \verb|50%| of all.", "It is 50% of all."),
        (
            "a.tex",
            r"\begin{tabular}{ll}Site & Vans\\ \multirow{2}{*}{Oslo} & 1\\ & 3\\ & 4\end{tabular}",
            "Site\tVans\nOslo\t1\nOslo\t3\n\t4",
        ),
        (
            "a.ass",
            "[Script Info]\n\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,It is 5.\n",
            "It is 5.",
        ),
        (
            "a.mhtml",
            'Content-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
            "Content-Transfer-Encoding: quoted-printable \n\n<p>It is 12= \n500.</p>\n--b--\n",
            "It is 12500.",
        ),
    ],
)
def test_markup(name, typed, stored):
    assert text_of(name, typed) == stored


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
@pytest.mark.parametrize(
    ("name", "value", "number_format", "shown"),
    [
        ("Insured", 0, '"Yes";"Yes";"No"', "No"),
        ("Insured", 1, '"Yes";"Yes";"No"', "Yes"),
        ("Growth", -0.05, "▲0.0%;▼0.0%", "-5.0%"),
        ("Invoice date (UTC)", 44523, "General", "2021-11-23"),
        ("Date of birth", 18000, "General", "1949-04-12"),
        ("Opening day", 44523, "General", "44523 (2021-11-23)"),
        ("Shipped", 18000, "General", "18000"),
    ],
)
def test_cells(suffix, name, value, number_format, shown):
    assert sheet_text(suffix, [["Site", name], ["Oslo", value]], number_format=number_format).endswith(f"\t{shown}")


RENT = text(50, 100, "Rent is 900 euros.")


@pytest.mark.parametrize(
    ("annotation", "stored"),
    [
        ("/Line/L[83 703 102 703]", "Rent is euros."),
        ("/Ink/InkList[[83 702 90 704 102 703]]", "Rent is euros."),
        ("/Redact", "Rent is euros."),
        ("/Line/L[83 698 102 698]", "Rent is 900 euros."),
        ("/Ink/InkList[[83 696 83 710 102 710 102 696]]", "Rent is 900 euros."),
    ],
    ids=["line", "pen", "redaction", "underlined", "circled"],
)
def test_annotations_that_withdraw_a_figure(annotation, stored):
    assert text_of("a.pdf", pdf(RENT, extra=f"/Annots[<</Rect[83 696 102 710]/Subtype{annotation}>>]")) == stored


def test_a_figure_that_is_painted_over_gives_way_to_its_correction():
    patch = "1 1 1 rg 83 697 19 12 re f\n"
    assert text_of("a.pdf", pdf(RENT + patch + text(84, 100, "750"))) == "Rent is 750 euros."
    assert text_of("a.pdf", pdf(RENT + patch.replace("1 1 1", "0 0 0"))) == "Rent is euros."
    assert text_of("a.pdf", pdf(patch + RENT)) == "Rent is 900 euros."


@pytest.mark.parametrize(
    "drawing",
    [
        "q 40 690 200 3 re W n 1 g 40 680 200 40 re f Q",
        "q 40 695 200 18 re 41 696 198 16 re W* n 0 g 40 695 200 18 re f Q",
        "0 g 40 690 m 400 690 l 400 712 l h f",
        "q 0.997 0.08 -0.08 0.997 40 685 cm 0 g 0 0 400 0.5 re f Q",
        "0 g 40 690 m 40 720 400 720 400 719 c f",
        f"1 g 40 695 200 18 re f 0 g {RENT}",
    ],
    ids=["clipped", "frame", "triangle", "slanted rule", "curve", "drawn again"],
)
def test_text_that_a_later_fill_leaves_visible_is_kept(drawing):
    assert text_of("a.pdf", pdf(RENT + drawing)) == "Rent is 900 euros."


def test_a_line_that_ends_in_a_hyphen_goes_on_into_a_figure():
    page = lines(
        50, 100, "The ward was open for all of the patients who came with a", "cough in the years 2019-", "2021."
    )
    assert text_of("a.pdf", pdf(page)).endswith("2019-2021.")


@pytest.mark.parametrize(
    ("typed", "line"), [('[\n{"id": 1, "text": "A",}\n]', 2), ('// Mine\n[{"id": 1, "text": "A"}]', 1)]
)
def test_a_malformed_corpus_is_refused_and_not_read_as_prose(typed, line):
    assert read("a.json", typed).reason.startswith(f"invalid_row: a.json, line {line}: is not valid JSON")


@pytest.mark.parametrize(
    ("first", "second", "stored"),
    [
        ("There is\n\nno proof that", "it works.", "There is no proof that it works."),
        ("Is it safe?\nNo.", "Is it cheap?\nNo.", "Is it safe? No. Is it cheap? No."),
    ],
    ids=["empty line", "same answer"],
)
def test_no_spoken_line_of_a_cue_is_lost(first, second, stored):
    cues = f"1\n00:00:01,000 --> 00:00:02,000\n{first}\n\n2\n00:00:02,000 --> 00:00:03,000\n{second}\n"
    assert text_of("a.srt", cues) == stored


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("a.html", "<p>CO<sub>2</sub>, PM<sub>2.5</sub>, 320<sub>1</sub> and log<sub>10</sub>5</p>"),
        ("a.md", "CO<sub>2</sub>, PM<sub>2.5</sub>, 320<sub>1</sub> and log<sub>10</sub>5"),
        ("a.tex", r"CO$_2$, PM$_{2.5}$, 320\textsubscript{1} and $\log_{10}5$"),
    ],
)
def test_lowered_digits_join_a_name_but_never_a_figure(name, typed):
    assert text_of(name, typed) == "CO2, PM2.5, 320₁ and log₁₀5"


@pytest.mark.parametrize(
    ("heads", "kept"),
    [
        (["Results 2021", "Results 2022", "Results 2023"], ["Results 2021", "Results 2022", "Results 2023"]),
        (["Sales Q1", "Sales Q2", "Sales Q3"], ["Sales Q1", "Sales Q2", "Sales Q3"]),
        (["North"] * 3 + ["South"] * 3 + ["North"], ["North", "South", "North"]),
        (["Results 2021 page 1", "Results 2021 page 2", "Results 2021 page 3"], ["Results 2021 page 1"]),
    ],
    ids=["years", "quarters", "returns", "page numbers"],
)
def test_a_running_head_is_kept_where_the_subject_changes(heads, kept):
    body = "Sales were {} units in the year, and the staff grew at its end."
    pages = (text(50, 40, head) + text(50, 200, body.format(7 * at)) for at, head in enumerate(heads))
    assert [block for block in text_of("a.pdf", pdf(*pages)).split("\n\n") if "units" not in block] == kept
