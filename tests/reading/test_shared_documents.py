import json
import unicodedata

import pytest

from citeproof_contracts.documents import Content
from citeproof_gather.reading.file import File
from citeproof_gather.reading.formats import read_file
from citeproof_gather.reading.pdf import ocr


def plain(text):
    return " ".join(unicodedata.normalize("NFKC", text).split())


def faults(case, data):
    (item,) = read_file(File(case["file"], data))
    if case["expect"] != "text":
        if getattr(item, "code", None) != case["expect"]:
            yield f"not {case['expect']}"
        if "password" not in case:
            return
        (item,) = read_file(File(case["file"], data, password=case["password"]))
    if not isinstance(item, Content):
        yield item.reason
        return
    text = plain(item.text)
    yield from (f"lacks {wanted}" for wanted in case["must_contain"] if plain(wanted) not in text)
    yield from (f"holds {unwanted}" for unwanted in case.get("must_not_contain", ()) if plain(unwanted) in text)
    found = {"pages": len(item.pages), "published": str(item.published)}
    yield from (f"{key} is {value}" for key, value in found.items() if case.get(key, value) != value)


@pytest.mark.parametrize("suffix", ["pdf", "html", "docx", "pptx", "xlsx", "csv"])
def test_real_documents_read_as_expected(shared, suffix, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    folder = shared / "data/documents"
    cases = [case for case in json.loads((folder / "expected.json").read_text()) if case["file"].endswith(suffix)]
    assert cases
    found = [(case["file"], fault) for case in cases for fault in faults(case, (folder / case["file"]).read_bytes())]
    assert found == []
