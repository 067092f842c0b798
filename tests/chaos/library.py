"""The uploads and removals that the chaos test mixes in, and what must hold of them afterwards."""

import json
from pathlib import Path

from citeproof_client import CiteproofError, Client
from citeproof_contracts.library import UploadResult
from citeproof_contracts.report import Report
from tests.chaos.retries import PATIENCE_SECONDS, with_retries
from tests.support.backends import key_of
from tests.support.stored_text import tables_holding
from tests.support.waiting import until

# Only the files that will be removed have this word.
SECRET = "Confidential"
RUNS_FOR_A_COLLECTION = 200
SEARCHED = 20


class Library:
    """Gives a run a file in a collection that other runs are reading, and removes half of those files again."""

    def __init__(self):
        self.kept, self.removed, self.read_by = {}, set(), {}

    def add(self, client, number, text, chance):
        """Upload the text. Return its collection, its document's id, and whether it is to be removed."""
        collection, to_remove = f"ferries {number // RUNS_FOR_A_COLLECTION}", chance.random() < 0.5
        name, text = (
            f"{number}.txt",
            f"{text}\n\n{SECRET if to_remove else 'Public'} remarks follow on the crew's wages.",
        )
        if chance.random() < 0.1:
            # Large enough to be stored in pieces.
            name, text = f"{number}.jsonl", json.dumps({"id": number, "text": text, "ignored": "x" * 1_100_000})
        upload_id = with_retries(client.upload, Path("/ferries", name), collection, content=text.encode())
        path = f"/v1/readings/{upload_id}"
        (added,) = until(lambda: with_retries(client.call, UploadResult, "GET", path, wait=5).added, PATIENCE_SECONDS)
        assert added.status == "ready", added
        if not to_remove:
            self.kept[added.document_id] = number, collection
        return collection, added.document_id, to_remove

    def remove(self, client, collection, document_id):
        try:
            with_retries(client.remove_document, document_id, collection)
        except CiteproofError as error:
            # It is already gone if the answer to an earlier attempt was lost.
            if error.code != "not_found":
                raise
        self.removed.add(document_id)

    def check(self, deployment):
        """Return figures, once no kept document is lost and nothing but quotes is left of a removed one."""
        backend = deployment.backend
        assert self.kept
        assert self.removed
        until(
            lambda: not backend.value("SELECT count(*) FROM uploads WHERE read_at IS NULL AND collection IS NOT NULL")
        )
        held = dict(
            backend.sql("SELECT document_id, tenant_id FROM members_v1 JOIN collections c ON c.id = collection_id")
        )
        assert held.keys() == self.kept.keys()
        assert backend.value("SELECT sum(size) FROM collections") == len(self.kept)
        for replica in deployment.of("gather"):
            for document_id, (number, collection) in list(self.kept.items())[-SEARCHED:]:
                with Client(replica.url, key_of(held[document_id])) as client:
                    hits = with_retries(
                        client.search, f"ferry {number} {number + 300}", collection=collection, top=50
                    ).hits
                assert document_id in [hit.document_id for hit in hits]

        # Pieces that a killed replica had received stay for a day.
        backend.sql("DELETE FROM upload_pieces WHERE upload_id NOT IN (SELECT id FROM uploads)")
        until(lambda: tables_holding(backend.database_url, SECRET) <= {"publish.reports"})
        until(lambda: not any(map(self._has_removed_context, self._reports(backend))))
        # A run keeps the version that it was admitted with, even if its file is removed at once.
        deleted_at = dict(backend.sql("SELECT document_id, min(at) FROM deleted_documents GROUP BY 1"))
        assert deleted_at.keys() == self.removed
        for run_id, finished_at in backend.sql("SELECT id, finished_at FROM runs WHERE id = ANY(%s)", [*self.read_by]):
            assert finished_at <= deleted_at.get(self.read_by[run_id], finished_at)
        return {"kept": len(self.kept), "removed": len(self.removed)}

    def _reports(self, backend):
        stored = backend.sql("SELECT report FROM reports WHERE run_id = ANY(%s)", list(self.read_by))
        return [Report.model_validate_json(report) for (report,) in stored]

    def _has_removed_context(self, report):
        refs = {source.ref for source in report.sources if source.document_id in self.removed}
        quotes = (quote for claim in report.claims for quote in (*claim.evidence, *claim.voided, *claim.nearest))
        return any(quote.source_ref in refs and not quote.context.removed for quote in quotes)
