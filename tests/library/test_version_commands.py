"""`add --replace`, `replace`, `describe` and `reread`, and a batch that is a JSON array."""

import json

REPORT = "The Oskerby depot employs {} people. It opened in 2021, and it has four cranes and a berth for ferries."


def test_a_renamed_folders_correction_is_offered_then_replaced_described_and_read_again(citeproof, tmp_path):
    def run(*arguments):
        return citeproof(*arguments, "--collection", "versions", cwd=tmp_path)

    for folder, staff in (("a", 96), ("b", 97), ("c", 98)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "depot.txt").write_text(REPORT.format(staff))
    run("add", "a")
    assert "may be a new version of a/depot.txt" in run("add", "b").err
    assert "citeproof replace OLD NEW" in run("add", "b", "--replace").err
    run("replace", "a/depot.txt", "b/depot.txt")
    assert "1 earlier version replaced" in run("add", "c", "--replace").err
    run("describe", "c/depot.txt", "--title", "Depot report", "--date", "2025/03/04")
    assert [row["unchanged"] for row in run("reread", "--json").rows] == [True]
    (held,) = run("documents", "--json").rows
    assert (held["external_id"], held["title"], held["published"]) == ("c/depot.txt", "Depot report", "2025-03-04")


def test_a_batch_may_be_a_json_array(citeproof, tmp_path):
    rows = [{"id": name, "query": "cranes", "documents": [{"id": name, "text": "Four cranes."}]} for name in "ab"]
    (tmp_path / "rows.json").write_text(json.dumps(rows, indent=2))
    found = citeproof("search", "--batch", tmp_path / "rows.json", "--json").rows
    assert [(row["ref"], row["hits"][0]["external_id"]) for row in found] == [("a", "a"), ("b", "b")]
