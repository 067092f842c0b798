"""Symbols, raised marks and equations are stored as the author saw them, in every format that can hold them."""

import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.reading import pdfs
from tests.reading.documents import RAISED, WRITERS, run, saved, word_with
from tests.reading.texts import paragraph, read, text_of

WITH_FONTS = [suffix for suffix in WRITERS if suffix not in ("md", "tex")]


@pytest.mark.parametrize("suffix", WITH_FONTS)
def test_the_symbol_font_gives_its_own_characters(suffix):
    runs = "Keep 75 ", ("m", "Symbol"), "g at ", ("-", "Symbol"), "20 degrees."
    assert paragraph(suffix, *runs).replace("μ", "µ") == "Keep 75 µg at −20 degrees."


@pytest.mark.parametrize("suffix", WITH_FONTS)
def test_a_rupee_font_gives_the_rupee_sign(suffix):
    assert paragraph(suffix, "It costs ", ("`", "Rupee Foradian"), "500.") == "It costs ₹500."


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("runs", "stored"),
    [
        (("It has 320", ("1", RAISED), " staff."), "It has 320¹ staff."),
        (("It has 10", ("6", RAISED), " cells."), "It has 10⁶ cells."),
        (("It costs $49", ("99", RAISED), " now."), "It costs $49.99 now."),
    ],
)
def test_raised_digits_are_no_part_of_the_number(suffix, runs, stored):
    assert paragraph(suffix, *runs) == stored


def test_raised_digits_after_a_price_are_a_footnote_where_there_is_one():
    assert "$320¹²" in text_of("a.html", "<p>It costs $320<sup>12</sup>.<p><sup>12</sup> Before tax.")


def test_equations_keep_powers_and_fractions():
    power = f"<m:sSup><m:e>{run('10', 'm')}</m:e><m:sup>{run('6', 'm')}</m:sup></m:sSup>"
    quarter = f"<m:f><m:num>{run('1', 'm')}</m:num><m:den>{run('4', 'm')}</m:den></m:f>"
    equation = f"<m:oMath>{run('2', 'm')}{quarter}{run('×', 'm')}{power}</m:oMath>"
    mathml = "<math><mn>2</mn><mfrac><mn>1</mn><mn>4</mn></mfrac><mo>×</mo><msup><mn>10</mn><mn>6</mn></msup></math>"
    deck = pptx.Presentation()
    shape = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    shape.text_frame.paragraphs[0]._p.append(parse_xml(f'<m xmlns="urn:a14" {nsdecls("m")}>{equation}</m>'))
    files = {"docx": word_with(equation), "html": f"<p>{mathml}", "pptx": saved(deck), "tex": r"$2\frac14\times10^6$"}
    assert {text_of(f"a.{suffix}", data) for suffix, data in files.items()} == {"2 1/4×10⁶"}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("runs", "stored"),
    [
        (("It is 10", ("–6", RAISED), " now."), "It is 10⁻⁶ now."),
        (("It is 37", ("o", RAISED), "C now."), "It is 37°C now."),
        (("It is 5×10", ("6", RAISED), "/100 mL."), "It is 5×10⁶/100 mL."),
        (("It is 2", ("1", RAISED), "/4 now."), "It is 2 1/4 now."),
    ],
)
def test_raised_signs_keep_their_meaning(suffix, runs, stored):
    assert paragraph(suffix, *runs) == stored


@pytest.mark.parametrize("suffix", WRITERS)
def test_raised_letters_are_no_scale(suffix):
    assert paragraph(suffix, "It is 410", ("b,c", RAISED), " now.") == "It is 410ᵇ,ᶜ now."


@pytest.mark.parametrize("suffix", ["txt", "md", "html"])
def test_symbols_are_known_where_the_fonts_name_is_lost(suffix):
    assert text_of(f"a.{suffix}", "Keep 75 \uf06dg at \uf02d20 \uf0b0C.") == "Keep 75 µg at −20 °C."
    assert text_of(f"a.{suffix}", "Sales were `500 crore.") == "Sales were ₹500 crore."
    assert text_of(f"a.{suffix}", "In India, set `500` here.") == "In India, set `500` here."


@pytest.mark.parametrize(
    ("attributes", "stored"),
    [
        ('style="position:relative;top:-.4em;font-size:.6em"', "$59.95"),
        ('style="vertical-align:top"', "$59.95"),
        ('style="vertical-align:.4em"', "$59.95"),
        ('class="price-cents"', "$59.95"),
        ('style="position:relative;top:-1px;font-size:9pt"', "$5995"),
        ('class="digits"', "$5995"),
    ],
)
def test_a_page_raises_digits_in_many_ways(attributes, stored):
    assert text_of("a.html", f"<p>It costs $59<span {attributes}>95</span>.") == f"It costs {stored}."


def test_a_link_to_a_note_is_no_digit_of_the_figure():
    assert text_of("a.html", '<p>It has 320<a href="#n1">1</a> staff.') == "It has 320¹ staff."


def test_an_equation_that_a_page_holds_twice_is_read_once():
    hidden = '<span style="display:none"><math><msup><mn>10</mn><mn>6</mn></msup></math></span>'
    assert text_of("a.html", f'<p>It is <span>{hidden}<span aria-hidden="true">106</span></span>.') == "It is 10⁶."


def test_markdown_gives_entities_and_formulas_as_they_are_shown():
    typed = r"It is &minus;20&deg;C, $2\frac14\times10^6$ and $5 to $10, not `&deg;`."
    assert text_of("a.md", typed) == "It is −20°C, 2 1/4×10⁶ and $5 to $10, not `&deg;`."


def test_rtf_gives_its_equations():
    terms = r"{\mr 2}{\mf{\mfPr}{\mnum{\i\mr 1}}{\mden{\mr 4}}}{\mr \u215\'d7}{\msSup{\me{\mr 10}}{\msup{\mr 6}}}"
    item = read("a.rtf", rf"{{\rtf1 It is {{\mmath{{\*\moMath{{\i {terms}}}}}{{\mmathPict{{\pict 00}}}}}} now.}}")
    assert (item.text, item.left_out) == ("It is 2 1/4×10⁶ now.", ())


def test_a_stacked_fraction_stays_in_its_line_and_a_total_under_a_rule_is_none():
    stacked = pdfs.text(82, 94, "1") + pdfs.text(82, 106, "4") + pdfs.rule(81, 97, 89, 97)
    line = pdfs.text(50, 100, "Add 2") + stacked + pdfs.text(92, 100, "litres.")
    assert text_of("a.pdf", pdfs.pdf(line)) == "Add 2 1/4 litres."
    labels = pdfs.text(50, 94, "Cars") + pdfs.text(50, 106, "Total")
    assert "/" not in text_of("a.pdf", pdfs.pdf(labels + stacked))
