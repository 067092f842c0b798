"""Tells a new version of a file from another file of the same name."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from citeproof_contracts.documents import DocumentName
from citeproof_documents.fingerprints import base_name, fingerprint_of, resemblance
from citeproof_gather.library.store import StoredDocument
from citeproof_gather.library.versions import MemberRow
from citeproof_gather.tables import documents
from citeproof_runtime.bulk import among

# The share of their wording that two versions have in common, where their names are alike and where they are not.
_UNDER_ONE_NAME = 0.35
_UNDER_ANY_NAME = 0.7
_MOST_NAMED = 3
_SAMPLE_DOCUMENTS = 20
_SAMPLE_CHARACTERS = 20_000
# A table that is filling quickly has no statistics yet, and the planner would read all of it for each new file.
# This setting and the OFFSET make it start from the index of lookup keys.
_USE_INDEXES = text("SET LOCAL enable_seqscan = off")
_CANDIDATES = text("""
    WITH new AS MATERIALIZED (
        SELECT id, external_id, sha256, fingerprint, lookup_keys FROM gather.documents
        WHERE id = ANY(string_to_array(:ids, ','))
    ), old_files AS MATERIALIZED (
        SELECT id FROM gather.files WHERE collection_id = :collection_id AND reader_version = 0
    )
    SELECT new.id AS new_id, old.*
    FROM new, LATERAL (
        SELECT * FROM (
            SELECT id, external_id, fingerprint FROM gather.documents
            WHERE lookup_keys && new.lookup_keys AND sha256 <> new.sha256 OFFSET 0
        ) AS alike
        WHERE EXISTS (
            SELECT FROM gather.members
            WHERE document_id = alike.id AND collection_id = :collection_id AND removed_in IS NULL OFFSET 0
        )
        LIMIT 50
    ) AS old
    UNION ALL
    -- A document from before fingerprints were kept is known by its file's name alone.
    SELECT new.id, old.id, old.external_id, new.fingerprint
    FROM new, gather.documents AS old
    JOIN gather.members ON members.document_id = old.id JOIN old_files ON old_files.id = members.file_id
    WHERE EXISTS (SELECT FROM old_files) AND removed_in IS NULL AND old.fingerprint IS NULL
        AND old.sha256 <> new.sha256
        AND substring(old.external_id FROM '[^/]*$') = substring(new.external_id FROM '[^/]*$')
""")


async def is_new_version(
    connection: AsyncConnection, held: Sequence[MemberRow], new: Sequence[StoredDocument], *, of_single_file: bool
) -> bool:
    """Return whether an upload's documents are a new version of those that the collection has under its name.

    A single file is only if `of_single_file`, and if the two have much of their wording in common. A corpus or an
    archive is if most of the smaller one's ids or paths recur, and half of those with such wording: ids such as `1`
    recur by chance.
    """
    earlier = {member.external_id: member for member in held}
    pairs = [(old, each) for each in new if (old := earlier.get(each.document.external_id))]
    if 2 * len(pairs) <= min(len(held), len(new)):
        return False
    if len(held) == len(new) == 1 and (fingerprint := new[0].fingerprint):
        # A document from before fingerprints were kept is taken for a version, as it was then.
        is_alike = resemblance(held[0].fingerprint or fingerprint, fingerprint) >= _UNDER_ONE_NAME
        return held[0].document_id == new[0].document.id or (of_single_file and is_alike)
    sample = pairs[:: -(-len(pairs) // _SAMPLE_DOCUMENTS)]
    # The rows of a corpus have no stored fingerprints.
    openings = select(documents.c.id, func.left(documents.c.text, _SAMPLE_CHARACTERS).label("text"))
    rows = await connection.execute(openings.where(among(documents.c.id, [old.document_id for old, _ in sample])))
    texts = {row.id: row.text or "" for row in rows}
    alike = sum(_share_wording(texts[old.document_id], each.document.text) for old, each in sample)
    return 2 * alike >= len(sample)


def _share_wording(one: str, other: str) -> bool:
    return resemblance(*(fingerprint_of(each[:_SAMPLE_CHARACTERS]) for each in (one, other))) >= _UNDER_ONE_NAME


async def likely_earlier_versions(
    connection: AsyncConnection, collection_id: str, new: Sequence[StoredDocument]
) -> dict[str, tuple[DocumentName, ...]]:
    """Return, by id, the members of which a stored document may be a new version, the likeliest first."""
    files = {each.document.id: each for each in new if each.fingerprint}
    if not files:
        return {}
    await connection.execute(_USE_INDEXES)
    found = defaultdict(list)
    asked = {"collection_id": collection_id, "ids": ",".join(files)}
    for old in await connection.execute(_CANDIDATES, asked):
        document, share = files[old.new_id].document, resemblance(old.fingerprint, files[old.new_id].fingerprint or ())
        alike = base_name(old.external_id or "") == base_name(document.external_id or "")
        if old.external_id == document.external_id or share >= (_UNDER_ONE_NAME if alike else _UNDER_ANY_NAME):
            found[old.new_id].append((-share, old.id, old.external_id))
    return {
        new_id: tuple(DocumentName(document_id=old, external_id=name) for _, old, name in sorted(olds)[:_MOST_NAMED])
        for new_id, olds in found.items()
    }
