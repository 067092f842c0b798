"""Removing a document deletes its text everywhere. Only the quotes that reports show stay."""

import io
import json

import pytest

from citeproof_contracts.bundle import unpack
from citeproof_contracts.report import Report
from citeproof_gather.library import retention
from citeproof_judgement.audit import audit
from citeproof_publish.removed_documents import apply_unrecorded_removals
from citeproof_runtime.database import Database
from citeproof_runtime.migrations import migrate
from citeproof_runtime.settings import DatabaseSettings
from tests.library.test_storage import add, serving
from tests.support.backends import CONFINED, Backend, new_database
from tests.support.stored_text import tables_holding
from tests.support.waiting import until
from tests.upgrade import release

pytestmark = pytest.mark.usefixtures("without_embeddings")

CLAIM = "The Orvik ferry carried 5,210 passengers in May 2024."
NEIGHBOUR = "Zanzibar"
TEXT = f"""# The {NEIGHBOUR} file

Salaries were discussed at {NEIGHBOUR}.

{CLAIM}

Nobody outside {NEIGHBOUR} may read this.

Revenue, in millions of dollars

| Route | 2023 | 2024 |
|---|---|---|
| Orvik | 41 | 47 |
| Skarn | 12 | 15 |
"""


@pytest.fixture
def without_embeddings(request, monkeypatch):
    if "citeproof" not in request.fixturenames:
        monkeypatch.setenv("CITEPROOF_EMBEDDINGS", "0")


def quotes_of(report):
    return [item for claim in report.claims for item in (*claim.evidence, *claim.voided, *claim.nearest)]


def test_only_the_quotes_of_a_removed_document_stay(citeproof, tmp_path):
    client, database_url = citeproof.client, citeproof.database_url
    for name in ("file.md", "copy.md"):
        (tmp_path / name).write_text(TEXT)
    (added,) = client.add(tmp_path / "file.md", collection="removal")
    before = [
        client.check(CLAIM, collection="removal"),
        client.check("Orvik had revenue of $47 million in 2024.", collection="removal"),
        client.ask("What was the revenue of Skarn in 2024?", collection="removal"),
        client.check(CLAIM, sources=[tmp_path / "file.md"]),
        client.check(CLAIM, sources=[tmp_path / "copy.md"]),
    ]
    assert all(NEIGHBOUR in report.model_dump_json() for report in before)

    client.remove_document(added.document_id, "removal")

    for earlier in before:
        report = client.report(earlier.run_id, removed=True)
        assert (report.verdict, report.sections) == (earlier.verdict, earlier.sections)
        assert [item.quote for item in quotes_of(report)] == [item.quote for item in quotes_of(earlier)]
        assert [each.change for each in report.changed_sources] == ["removed"]
        assert "Salaries" not in report.model_dump_json()
        bundle = client.request("GET", f"/v1/reports/{report.run_id}/export", params={"format": "bundle"}).content
        found = audit(unpack(io.BytesIO(bundle)))
        assert found.faults == ()
        assert any("removed document" in note for note in found.notes)
        shown = client.request("GET", f"/v1/reports/{report.run_id}/export", params={"format": "html"}).text
        assert "removed" in shown
        assert "Salaries" not in shown
    until(lambda: not tables_holding(database_url, "Salaries were discussed"))


async def test_a_copy_stays_while_another_collection_has_the_text(resources, backend):
    async with serving(resources) as http:
        for collection in ("port", "archive", None):
            await add(http, f"{collection}.md", TEXT, collection)
        await http.delete("/v1/collections/port")
        assert backend.sql("SELECT external_id FROM documents ORDER BY 1") == [("None.md",), ("archive.md",)]
        await http.delete("/v1/collections/archive")
        assert backend.sql("SELECT external_id FROM documents") == []


async def test_replacing_a_document_leaves_a_runs_copy_alone(resources, backend):
    async with serving(resources) as http:
        await add(http, "own.jsonl", json.dumps({"id": "a", "text": "Old."}), None)
        for text in ("Old.", "New."):
            await add(http, "c.jsonl", json.dumps({"id": "a", "text": text}))
        await retention.sweep(resources.database)
    assert backend.sql("SELECT text FROM documents ORDER BY 1") == [("New.",), ("Old.",)]


async def test_a_copy_and_the_paid_replies_go_once_the_runs_in_flight_have_ended(resources, backend):
    async with serving(resources) as http:
        await add(http, "c.jsonl", json.dumps({"id": "a", "text": TEXT}))
        # No verify service runs here, so the run stays unfinished.
        request = {"kind": "check", "input": {"claim": CLAIM, "documents": [{"id": "b", "text": TEXT}]}}
        run_id = (await http.post("/v1/runs", json=request)).json()["run_id"]
        await http.get(f"/v1/readings/{backend.value('SELECT id FROM uploads WHERE collection IS NULL')}?wait=60")
        call = "INSERT INTO calls (id, tenant_id, run_id, key, provider, purpose, reply)"
        backend.sql(f"{call} VALUES ('call', 'acme', %s, '', '', '', %s)", run_id, TEXT)
        await http.delete("/v1/collections/port")
        await retention.sweep(resources.database)
        assert backend.sql("SELECT external_id FROM documents") == [("b",)]
        assert backend.value("SELECT reply FROM calls") == TEXT
        await http.post(f"/v1/runs/{run_id}/cancel")
        await retention.sweep(resources.database)
    assert backend.sql("SELECT external_id FROM documents") == []
    assert backend.value("SELECT reply FROM calls") is None


@pytest.mark.parametrize("replaced", [False, True])
async def test_a_report_loses_the_context_of_a_document_that_the_first_release_deleted(postgres_url, replaced):
    url = new_database(postgres_url, template="template0")
    release.restore(url)
    backend = Backend(url, None)
    stored = "SELECT report FROM reports JOIN runs ON id = run_id WHERE kind = 'check'"
    before = Report.model_validate_json(backend.value(stored))
    cited = [source.document_id for source in before.sources]
    if replaced:
        backend.sql(
            "INSERT INTO documents SELECT (jsonb_populate_record(d, jsonb_build_object('id', md5(id)))).* "
            "FROM documents d WHERE id = ANY(%s)",
            cited,
        )
        backend.sql("UPDATE members SET document_id = md5(document_id) WHERE document_id = ANY(%s)", cited)
    backend.sql("DELETE FROM documents WHERE id = ANY(%s)", cited)
    migrate(url)
    database = Database(DatabaseSettings(database_url=url, **CONFINED), "publish")
    if replaced:
        await apply_unrecorded_removals(database)
        assert Report.model_validate_json(backend.value(stored)) == before
        backend.sql("DELETE FROM documents WHERE id IN (SELECT md5(unnest(%s::text[])))", cited)
    others = "SELECT report FROM reports WHERE NOT publish.document_ids(report) && %s ORDER BY run_id"
    untouched = backend.sql(others, cited)
    await apply_unrecorded_removals(database)
    await database.close()

    after = Report.model_validate_json(backend.value(stored))
    assert [item.quote for item in quotes_of(after)] == [item.quote for item in quotes_of(before)]
    assert {item.context.removed for item in quotes_of(after)} == {True}
    assert backend.sql("SELECT FROM steps WHERE run_id = %s AND result IS NOT NULL", after.run_id) == []
    assert backend.sql(others, cited) == untouched != []
    assert backend.sql("SELECT FROM older_reports") == []
