import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_documents.file import File
from citeproof_documents.formats import read_file
from tests.reading import pdfs
from tests.reading.texts import read, text_of


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "5 m²"),
        ("utf-8-sig", "Café €3"),
        ("utf-16", "Café €3"),
        ("utf-16-le", "Café costs €3 today"),
        ("cp1252", "São Paulo"),
        ("cp1252", "The company’s revenue was £3m – up 4%."),
        ("cp1250", "Tržby společnosti vzrostly o pět procent."),
        ("cp1251", "Выручка компании выросла на пять процентов."),
        ("shift_jis", "会社の売上は五パーセント増加しました。"),
        ("gb18030", "公司的营收增加了百分之五，这是历史新高。"),
    ],
)
def test_text_reads_the_same_in_any_encoding(encoding, text):
    assert text_of("note.txt", text.encode(encoding)) == text


def test_one_accent_late_in_a_long_file_is_not_lost():
    assert text_of("note.txt", ("Plain words. " * 30_000 + "Ask Mr Müller.").encode("cp1252")).endswith("Müller.")


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends_are_stored_as_one_kind(end):
    assert text_of("note.txt", f"One.{end}{end}Two.") == "One.\n\nTwo."


def test_markdown_is_stored_as_typed_and_named_by_its_front_matter():
    typed = "---\ntitle: Berths\ndate: 2025-03-04\n---\n# Other\n\nThere are *four*."
    item = read("note.md", typed)
    assert (item.text, item.title, str(item.published)) == (typed, "Berths", "2025-03-04")


@pytest.mark.parametrize(
    "saved",
    [
        'Port,Tonnes,Note\nOslo,1234.5,"wet, cold"\nBergen,-20.25,dry\n',
        "Port;Tonnes;Note\r\nOslo;1234,5;wet, cold\r\nBergen;-20,25;dry\r\n",
        "\ufeffsep=;\nPort;Tonnes;Note\n\nOslo;1.234,5;wet, cold\nBergen;-20,25;dry\n;;\n",
        "Port\tTonnes\tNote\nOslo\t1\xa0234,5\twet, cold\nBergen\t-20,25\tdry",
        'Port, Tonnes, Note,\nOslo, 1234.5, "wet,\ncold",\nBergen, -20.25, dry,',
    ],
)
def test_a_table_reads_the_same_however_a_spreadsheet_saved_it(saved):
    assert text_of("t.csv", saved) == "Port\tTonnes\tNote\nOslo\t1234.5\twet, cold\nBergen\t-20.25\tdry"


def test_title_rows_become_the_caption():
    assert text_of("t.csv", "Freight;\n(tonnes);\n;\nPort;2025\nOslo;12") == "Freight\n(tonnes)\nPort\t2025\nOslo\t12"


def test_a_figure_that_could_be_either_stays_as_typed():
    assert text_of("t.csv", "Port;Tonnes;Share\nOslo;1,234;0.5") == "Port\tTonnes\tShare\nOslo\t1,234\t0.5"


def test_each_column_may_have_its_own_decimal_mark():
    assert text_of("t.csv", "Port;Tonnes;Share\nOslo;12,5;0.5").endswith("Oslo\t12.5\t0.5")


def test_a_broken_corpus_row_costs_only_itself():
    rows = [{"id": 1, "text": "One."}, {"id": "b"}, {"id": 1, "text": "Other."}, {"id": "c", "text": "Three."}]
    items = read_file(File("c.jsonl", ("\n".join(map(json.dumps, rows)) + '\n{"id": ').encode()))
    assert [(item.external_id, getattr(item, "code", None)) for item in items] == [
        ("1", None),
        ("b", "invalid_row"),
        ("1", "duplicate_id"),
        ("c", None),
        (None, "invalid_row"),
    ]
    assert "line 2: text" in items[1].detail


def test_content_decides_the_format_before_the_suffix():
    assert text_of("report.txt", pdfs.pdf(pdfs.text(50, 100, "Four berths."))) == "Four berths."
    assert text_of("export.xls", "<html><body><p>Four <b>berths</b>.</p>") == "Four berths."


def packed(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.txt", b"", "empty"),
        ("a.md", b" \n\n", "empty"),
        ("a.txt", bytes(range(256)) * 4, "unsupported_format"),
        ("a.png", b"\x89PNG\r\n\x1a\n", "unsupported_format"),
        ("a.zip", packed("a.png", b"\x89PNG\r\n"), "unsupported_format"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj", "damaged"),
        ("a.docx", packed("word/document.xml", "<w:doc"), "damaged"),
        ("a.csv", b'a,b\n"one,2\nthree,4', "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_says_why(name, data, code):
    assert read(name, data).code == code


def test_a_package_that_would_unpack_to_far_more_is_refused_unopened():
    assert read("a.docx", packed("word/document.xml", bytes(51_000_000))).code == "input_too_large"


@given(st.sampled_from(["a.txt", "a.csv", "a.jsonl", "a.md", "a.html"]), st.binary() | st.text().map(str.encode))
def test_no_bytes_raise_or_give_text_that_cannot_be_stored(name, data):
    items = read_file(File(name, data))
    assert items
    assert all("\0" not in item.text and item.text.encode() for item in items if hasattr(item, "text"))


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("export.txt", "Port;Tonnes\r\nOslo;1.234,5\r\nBergen;20\r\n"),
        ("export", 'Port,Tonnes\n"Oslo",1234.5\nBergen,20\n'),
        ("export.xls", "<table><tr><th>Port<th>Tonnes<tr><td>Oslo<td>1234.5<tr><td>Bergen<td>20</table>"),
    ],
)
def test_an_exported_table_is_known_by_its_content(name, saved):
    assert text_of(name, saved) == "Port\tTonnes\nOslo\t1234.5\nBergen\t20"


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("note.txt", "Dear Ann, hello\nOn Monday, it rained\nOn Friday, it snowed"),
        ("note.txt", "Totals, by port\nOslo had 1,200\nBergen had 3,400"),
        ("note.md", "<div>A logo</div>\n\nA PDF starts with\n%PDF-1.7"),
    ],
)
def test_prose_that_looks_like_another_format_stays_as_typed(name, typed):
    assert text_of(name, typed) == typed


def test_a_lone_column_keeps_its_decimal_commas_together():
    assert text_of("t.csv", "Preis\n1,5\n2,25\n3\n").split() == ["Preis", "1.5", "2.25", "3"]


@pytest.mark.parametrize("names", ["2024,,,2025,,", ",2024,,,2025,", ",,2024,,,2025"])
def test_a_groups_name_is_repeated_over_its_columns(names):
    text = text_of("t.csv", f"Tonnes,{names}\n,In,Out,Net,In,Out,Net\nOslo,5,3,2,7,4,3")
    assert text.splitlines()[0] == "Tonnes\t2024\t2024\t2024\t2025\t2025\t2025"


def test_a_page_saved_as_a_single_file_is_read_as_a_page():
    item = read(
        "page.mhtml",
        'From: <Saved by Blink>\r\nContent-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="B"\r\n\r\n'
        "--B\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        "Content-Location: https://port.example/a\r\n\r\n"
        "<title>News</title><p>The port empl=\r\noys 50 in K=C3=B6ln.</p><p hidden>It employs 9.</p>\r\n--B--\r\n",
    )
    assert (item.text, item.title, item.url) == ("The port employs 50 in Köln.", "News", "https://port.example/a")


def test_an_xml_spreadsheet_is_refused_and_not_stored_as_markup():
    saved = '<?xml version="1.0"?>\n<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"></Workbook>'
    assert read("export.xls", saved).code == "unsupported_format"
