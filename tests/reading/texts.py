"""Helpers that extract a file's text in the test's own process."""

from citeproof_contracts.documents import Content
from citeproof_documents.file import File
from citeproof_documents.formats import read_file
from tests.reading.documents import WRITERS


def read(name, data, **more):
    (item,) = read_file(File(name, data.encode() if isinstance(data, str) else data, **more))
    return item


def text_of(name, data):
    item = read(name, data)
    assert isinstance(item, Content), item
    return item.text.strip()


def paragraph(suffix, *runs):
    return text_of(f"a.{suffix}", WRITERS[suffix](runs)).removeprefix("S\n\n")
