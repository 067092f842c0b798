"""A PDF's line numbers, running headers and corrupt pages."""

import io
import zlib

import pikepdf
import pytest

from tests.reading import pdfs
from tests.reading.texts import read, text_of


def test_line_numbers_in_the_margin_are_dropped_and_a_tables_ranks_are_not():
    def numbered(*rows):
        page = "".join(
            pdfs.row(100 + 12 * at, (30, 70, 300)[: len(row) + 1], str(at + 1), *row) for at, row in enumerate(rows)
        )
        return text_of("a.pdf", pdfs.pdf(page))

    prose = [
        "The trial was run in two of the clinics",
        "over one winter, and it had a total of",
        "240 patients, who were all seen in the",
        "spring.",
    ]
    assert numbered(*([line] for line in prose)) == " ".join(prose)
    assert numbered(*([port, "12"] for port in ("oslo", "moss", "bodo", "alta"))).startswith("1\toslo\t12\n2\tmoss")


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_corrupt_page_is_named_and_a_blank_one_is_not(kept):
    long = pdfs.lines(50, 100, *(f"Berth {number * 7919} is open." for number in range(40)))
    whole = zlib.compress(long.encode())
    with pikepdf.open(io.BytesIO(pdfs.pdf(pdfs.text(50, 100, "Four berths."), long, ""))) as file:
        broken = whole[: int(kept * len(whole))] + b"\xff" * 99
        file.pages[1].Contents.write(broken, filter=pikepdf.Name.FlateDecode)
        output = io.BytesIO()
        file.save(output, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    assert read("a.pdf", output.getvalue()).left_out == ("page 2: damaged: the content is malformed",)


@pytest.mark.parametrize("second_numbers", [290, 560], ids=["between the columns", "in the right margin"])
def test_the_line_numbers_of_two_columns_are_dropped(second_numbers):
    prose = [f"and in the {word} week the nurses saw all of the patients" for word in "abcdefgh"]
    page = "".join(
        pdfs.text(numbers, 100 + 12 * at, str(first + at)) + pdfs.text(left, 100 + 12 * at, line)
        for numbers, left, first in ((20, 40, 11), (second_numbers, 310, 19))
        for at, line in enumerate(prose)
    )
    assert text_of("a.pdf", pdfs.pdf(page)) == " ".join(prose * 2)


def test_a_periodicals_header_is_dropped_and_gives_its_date():
    header = "Port Gazette / Vol. 85, No. 152 / Thursday, August 6, 2020"
    body = pdfs.lines(50, 64, *["The port is open on all days of the week, and in the winter too."] * 60)
    item = read("a.pdf", pdfs.pdf(body, *(pdfs.row(48, (50, 520), header, f"4770{at}") + body for at in range(3))))
    assert (item.text.count("Gazette"), str(item.published)) == (1, "2020-08-06")
