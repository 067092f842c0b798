"""The documents of its collection that a run must not read: those that the user struck, and the draft being checked."""

import hashlib
from dataclasses import replace

from sqlalchemy import select

from citeproof_contracts.kinds.check import CheckInput
from citeproof_contracts.report import Unchecked
from citeproof_gather.search.corpus import Corpus
from citeproof_gather.tables import documents, members
from citeproof_runtime.database import Database
from citeproof_runtime.stages.job import Job

# A shorter draft may equal a source just because it quotes it.
_SHORTEST_DRAFT = 200


async def with_exclusions(database: Database, job: Job, corpus: Corpus) -> Corpus:
    copies = await _copies_of_draft(database, job, corpus)
    notes = (
        Unchecked(what=f"the draft against {name}", reason="that file is the draft itself", fault=False)
        for name in copies.values()
    )
    struck = (*job.input.without, *await _newer_versions(database, job), *copies)
    return replace(corpus, struck=struck, unchecked=(*corpus.unchecked, *notes))


async def _newer_versions(database: Database, job: Job) -> list[str]:
    """Return the ids of the documents that have replaced struck ones. A user distrusts the source, not one version."""
    if not job.input.without:
        return []
    query = select(members.c.replaced_by).where(
        members.c.collection_id == job.run.collection_id,
        members.c.document_id.in_(job.input.without),
        members.c.replaced_by.is_not(None),
    )
    return [row.replaced_by for row in await database.rows(query)]


async def _copies_of_draft(database: Database, job: Job, corpus: Corpus) -> dict[str, str]:
    """Return the names, by id, of the members that have the draft's text, as when its folder was added whole.

    Each would support every sentence. They stay if there is nothing else to read, as the user must then mean them.
    """
    request = job.input
    if not (isinstance(request, CheckInput) and corpus.collection and len(request.draft_as_read) >= _SHORTEST_DRAFT):
        return {}
    stored_text = request.draft_as_read.removeprefix("\ufeff").replace("\r\n", "\n")
    query = (
        select(documents.c.id, documents.c.external_id)
        .join_from(members, documents, documents.c.id == members.c.document_id)
        .where(members.c.collection_id == job.run.collection_id, documents.c.tenant_id == job.run.tenant_id)
        .where(documents.c.sha256 == hashlib.sha256(stored_text.encode()).hexdigest())
    )
    rows = await database.rows(query)
    held = set(corpus.collection.keywords.ids.values()) if rows else set()
    copies = {row.id: row.external_id or "a document" for row in rows if row.id in held}
    has_other_sources = len(held) > len(copies) or request.uploads or not request.needs_documents
    return copies if has_other_sources else {}
