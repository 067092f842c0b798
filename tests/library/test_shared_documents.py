import json
import unicodedata

from citeproof_documents.pdf import ocr


def plain(text):
    return " ".join(unicodedata.normalize("NFKC", text).split())


def faults(case, added, client):
    text = plain(client.text(added["document_id"]))
    wanted = [*case["must_contain"], *case.get("ocr_text", ())]
    yield from (f"lacks {words}" for words in wanted if plain(words) not in text)
    yield from (f"holds {words}" for words in case.get("must_not_contain", ()) if plain(words) in text)
    yield from (f"{key} is {added[key]}" for key in ("pages", "published") if case.get(key, added[key]) != added[key])


def test_real_documents_read_as_expected(shared, citeproof):
    folder = shared / "data/documents"
    cases = {case["file"]: case for case in json.loads((folder / "expected.json").read_text())}

    def add(*arguments, code):
        rows = citeproof("add", *arguments, "--collection", "real", "--json", cwd=folder, code=code).rows
        return {row["external_id"]: row for row in rows}

    added = add(*cases, code=3)
    readable = ("text", "no_text_layer") if ocr.is_installed() else ("text",)
    refused = {name: row["reason"].partition(":")[0] for name, row in added.items() if row["status"] != "ready"}
    assert refused == {name: case["expect"] for name, case in cases.items() if case["expect"] not in readable}
    for name, case in cases.items():
        if "password" in case:
            added |= add(name, "--password", case["password"], code=0)
    read = {name: row for name, row in added.items() if row["document_id"]}
    assert [(name, fault) for name, row in read.items() for fault in faults(cases[name], row, citeproof.client)] == []
    # Or the stack would go on embedding them while other tests run.
    citeproof.client.remove_collection("real")
