"""Reads an upload as a draft to check."""

from citeproof_contracts import limits
from citeproof_contracts.drafts import ReadDraft
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.kinds.check import DraftFile
from citeproof_gather.library.library import Library


async def draft_of(library: Library, tenant_id: str, upload_id: str) -> ReadDraft:
    await library.intake.wait_for(tenant_id, [upload_id], 0)
    added, *others = await library.intake.added_by(tenant_id, [upload_id])
    name = added.external_id or "the file"
    if others:
        raise CiteproofError(Code.INVALID_INPUT, f"it holds {len(others) + 1:,} documents, and a draft is one")
    if not (document := added.document_id and await library.store.get(tenant_id, added.document_id)):
        raise CiteproofError(Code.INVALID_INPUT, f"{name}: {added.reason or 'its text is no longer kept'}")
    if len(document.text) > limits.DRAFT_CHARACTERS:
        message = f"{name}: its {len(document.text):,} characters are over the limit of {limits.DRAFT_CHARACTERS:,}"
        raise CiteproofError(Code.INPUT_TOO_LARGE, message)
    return ReadDraft(draft=document.text, file=DraftFile(name=name, document_id=document.id, left_out=added.left_out))
