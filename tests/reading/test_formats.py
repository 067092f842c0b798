"""E-mail, subtitles, LaTeX, RTF, archives, drafts, and the dates and character sets that files declare."""

from datetime import date
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_contracts.dates import parse_day
from citeproof_contracts.errors import CiteproofError
from citeproof_documents.drafts import read_draft
from citeproof_documents.file import File
from citeproof_documents.formats import read_file
from citeproof_text.charsets import stream_lines
from tests.reading import pdfs
from tests.reading.documents import open_document, packed, rtf, word
from tests.reading.texts import read, text_of


def test_mail_is_decoded_and_its_attachments_are_pages():
    message = EmailMessage()
    message["Subject"], message["Date"] = "Größe", "Tue, 04 Mar 2025 10:00:00 +0000"
    sentence = "Hello Tom, as we agreed on the phone today, the Oskerby depot has now ordered 12500 pallets for €900."
    message.set_content(sentence, charset="iso-8859-15", cte="quoted-printable")
    message.add_attachment(pdfs.pdf(pdfs.text(50, 100, "Four berths.")), "application", "pdf", filename="plan.pdf")
    message.add_attachment(b"\x89PNG\r\n", "image", "png", filename="scan.png")
    item = read("saved", message.as_bytes())
    assert (item.title, item.published, sentence in item.text) == ("Größe", date(2025, 3, 4), True)
    assert item.page_at(item.text.index("Four berths.")).label == "attachment plan.pdf, page 1"
    assert item.left_out[0].startswith("attachment scan.png: unsupported_format")


@pytest.mark.parametrize(
    "typed",
    [
        "1\r\n00:00:01,000 --> 00:00:03,000\r\n<i>Ida: We found no proof that</i>\r\n\r\n"
        "2\r\n00:00:09,000 --> 00:00:11,000\r\nthe mill leaked.\r\n",
        "WEBVTT\n\na-1\n00:01.000 --> 00:03.000 align:start\n<v Ida>We found no proof that</v>\n\nNOTE 9 leaks\n\n"
        "a-2\n00:03.000 --> 00:05.000\n<v Ida>the mill leaked.</v>\n",
        "WEBVTT\n\n00:01.000 --> 00:03.000\nIda: We found no proof that\n\n"
        "00:03.000 --> 00:05.000\nIda: We found no proof that\nthe mill leaked.\n",
    ],
)
def test_cues_are_joined_into_their_sentence(typed):
    assert text_of("talk.txt", typed) == "Ida: We found no proof that the mill leaked."


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "  \n"])
def test_a_soft_line_break_splits_no_figure(end):
    headers = "Content-Transfer-Encoding: quoted-printable" + end + end.lstrip(" ")
    assert text_of("a.eml", f"{headers}We ordered 125={end}00.") == "We ordered 12500."


def test_latex_is_read_as_it_is_typeset():
    item = read(
        "paper.tex",
        r"""\documentclass{article}\newcommand{\share}{91.5\%}\title{On ports}
        \begin{document}\maketitle\section{Results}\label{a}
        R\&D reached \share{} at $-20^\circ$C % or 99
        with \SI{75}{\micro\gram}\footnote{Dry.} in K\"oln. \iffalse It failed. \fi \input{more}\end{document}""",
    )
    assert item.text == "# On ports\n\n## Results\n\nR&D reached 91.5% at -20°C with 75 µg[1] in Köln.\n\n[1] Dry."
    assert (item.title, item.left_out[0][:9]) == ("On ports", "file more")


def test_rtf_gives_headings_tables_notes_and_list_numbers():
    typed = (
        r"{\rtf1\ansi\ansicpg1252 \pard\outlinelevel0 K\'f6ln\par"
        r"\pard{\listtext 1.\tab}Pay {\deleted 9}5{\footnote Net.}.\par"
        r"\trowd\intbl Port\cell Ships\cell\row\trowd\intbl Oslo\par East\cell 12\cell\row}"
    )
    assert text_of("a.rtf", typed) == "# Köln\n\n1. Pay 5[1].\n\nPort\tShips\nOslo East\t12\n\n[1] Net."


def test_no_break_spaces_in_rtf_hide_no_font():
    assert text_of("a.rtf", rtf(["Keep 75 ", ("m", "Symbol"), "g."]).replace(b" ", b"\xc2\xa0")) == "Keep 75 µg."


def test_odt_gives_headings_notes_and_list_numbers_and_accepts_changes():
    body = (
        "<text:tracked-changes><text:p>Old.</text:p></text:tracked-changes>"
        '<text:h text:outline-level="2">Duties</text:h><text:list text:style-name="L">'
        "<text:list-item><text:p>Pay.</text:p></text:list-item><text:list-item><text:p>Go.<text:note>"
        "<text:note-citation>1</text:note-citation><text:note-body><text:p>Soon.</text:p></text:note-body></text:note>"
        "</text:p></text:list-item></text:list>"
    )
    level = '<text:list-level-style-number style:num-format="a" style:num-suffix=")"/>'
    data = open_document("text", body, f'<text:list-style style:name="L">{level}</text:list-style>')
    assert text_of("a.odt", data) == "## Duties\n\na) Pay.\n\nb) Go.[1]\n\n[1] Soon."


def test_each_file_of_an_archive_is_a_document():
    files = {"a/one.docx": word(["One."]), "__MACOSX/._one": b"x", "two.txt": "Two.", "in.zip": packed({"b.txt": "B."})}
    items = read_file(File("all.zip", packed(files)))
    assert [(item.external_id, getattr(item, "text", None) or item.code) for item in items] == [
        ("all.zip/a/one.docx", "One."),
        ("all.zip/two.txt", "Two."),
        ("all.zip/in.zip", "unsupported_format"),
    ]


def test_a_draft_stays_as_typed_or_is_read_like_a_document():
    assert read_draft("a.md", b"One ~~x~~.\r\nTwo.\rThree.") == "One ~~x~~.\r\nTwo.\nThree."
    assert read_draft("a.docx", word(["One."])) == "One."
    with pytest.raises(CiteproofError, match="damaged"):
        read_draft("a.pdf", b"%PDF-1.4\n")


@pytest.mark.parametrize(
    ("text", "saved_as", "declared"),
    [
        ("Да", "cp1251", "windows-1251"),
        ("“5 €”", "cp1252", "ISO-8859-1"),
        ("Köln", "utf-8", "latin1"),
        ("Köln", "utf-8", "nonsense"),
    ],
)
def test_a_declared_charset_is_used_unless_the_text_is_unicode(text, saved_as, declared):
    assert read("a", text.encode(saved_as), content_type=f"text/plain; charset={declared}").text == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_late_accent_in_a_streamed_file_is_kept(tmp_path, encoding):
    lines = ["Plain,1\n"] * 80_000 + ["Café Müller,2\n"]
    (path := tmp_path / "a.csv").write_text("".join(lines), encoding, newline="\r\n")
    with path.open("rb") as file:
        assert list(stream_lines(file)) == lines


@given(
    st.dates(date(1900, 1, 1), date(2099, 1, 1)),
    st.sampled_from(
        [
            "%Y/%m/%d",
            "%Y%m%d",
            "%d %B %Y",
            "%b %d, %Y",
            "%d.%m.%Y",
            "%d-%b-%Y",
            "%a, %d %b %Y 10:00:00 GMT",
            "%Y-%m-%dT10:00Z",
        ]
    ),
)
def test_a_date_is_read_however_it_is_typed(day, form):
    assert parse_day(day.strftime(form)) == day


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("03/04/2025", "day or month first"), ("soon", "must be a date"), ("2025-13-01", "must be a date")],
)
def test_a_date_that_is_ambiguous_or_none_says_so(typed, cause):
    assert cause in read("c.jsonl", f'{{"id": 1, "text": "One.", "published": "{typed}"}}').detail


def test_flowed_and_quoted_lines_of_a_message_split_no_figure():
    flowed = "Content-Type: text/plain; format=flowed; delsp=yes\n\nWe ordered 125 \n00.\n\n> It cost 12  \n> million."
    assert text_of("a.eml", flowed) == "We ordered 12500.\n\n> It cost 12 million."
    assert text_of("a.eml", "X-A: b\n\n> It cost 12\n> million.\n>> No.") == "> It cost 12\nmillion.\n>> No."


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_each_message_of_a_mailbox_is_a_document(end):
    message = "From a@port.example Tue Mar  4 10:00:00 2025\nContent-Transfer-Encoding: quoted-printable\n\n{}\n\n"
    typed = message.format(">From Oslo.") + message.format("125=\n00.")
    items = read_file(File("in.mbox", typed.replace("\n", end).encode()))
    assert [(one.external_id, one.text.strip()) for one in items] == [
        ("in.mbox/1.eml", "From Oslo."),
        ("in.mbox/2.eml", "12500."),
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "0:00:01.000,0:00:03.000  \nIt is false that Mr.\n\n0:00:09.000,0:00:11.000\nBerg paid.\n",
        "1\n00:00:01,000 --> 00:00:03,000\nIt is false that...\n\n2\n00:00:04,000 --> 00:00:05,000\n[coughs]\n\n"
        "3\n00:00:09,000 --> 00:00:11,000\nMr. Berg paid.\n",
        '<tt xmlns="http://www.w3.org/ns/ttml"><body><div>'
        '<p begin="00:00:01.000" end="00:00:03.000">It is false that</p>'
        '<p begin="00:00:03.000" end="00:00:05.000">Mr. Berg<br/>paid.</p></div></body></tt>',
    ],
)
def test_no_pause_dots_or_sound_ends_a_sentence(typed):
    assert text_of("talk.txt", typed) == "It is false that Mr. Berg paid."


@pytest.mark.parametrize(
    ("source", "typeset"),
    [
        (r"\newcommand{\pct}[1]{#1\%}\def\both#1#2{\pct{#1} or \pct{#2}}It is \both{7.5}{8}.", "It is 7.5% or 8%."),
        (r"\newcommand{\old}[1]{\sout{#1}}\newcommand{\note}[1]{}It is \old{45} 52.\note{Or 99.}", "It is 52."),
        (r"It is \SIrange{5}{10}{\milli\mole\per\litre}.", "It is 5 to 10 mmol/L."),
        (r"It is \textless 3 on \SI{5}{\square\metre}.", "It is <3 on 5 m²."),
        (r"It is \unknown{5}{10}.", "It is 5 10."),
        (r"It is \cellcolor{red!10}49.3\tnote{1}.", "It is 49.3¹."),
        (r"See \href{http://a.example/b%20c}{this} for 7 more.", "See this for 7 more."),
    ],
)
def test_latex_macros_neither_join_nor_lose_figures(source, typeset):
    assert text_of("a.tex", source) == typeset
