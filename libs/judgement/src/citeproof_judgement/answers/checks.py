"""The checks on a brief's short answer and table, which synthesize applies and publish and the audit repeat."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from citeproof_contracts.answers import ProposedAnswer, ShortAnswer
from citeproof_contracts.claims import Claim, Flag, Support
from citeproof_contracts.report import Body
from citeproof_text import text_for_display

AnyBody = TypeVar("AnyBody", bound=Body)


def with_direct_answer(body: AnyBody, proposed: ProposedAnswer) -> AnyBody:
    """Return the body with those of the proposed answers that pass.

    Where sources disagree there is no short answer, since none of them is picked.
    """
    if not body.answered:
        return body
    claims = _cited_claims(body)

    def kept(answer: ShortAnswer | None) -> ShortAnswer | None:
        return answer if answer and not _fault(answer, claims) else None

    short, table = kept(proposed.short_answer), proposed.table
    if short and any(Flag.CONTESTED in claims[ref].flags for ref in short.claim_refs):
        short = None
    if table:
        table = table.replace(rows=tuple(row.replace(cells=tuple(map(kept, row.cells))) for row in table.rows))
    return body.replace(short_answer=short, answer_table=table)


def answer_faults(body: Body) -> Iterator[str]:
    """Yield what is wrong with the short answer and the table's cells. Faults hold none of their text."""
    claims = _cited_claims(body)
    if body.short_answer and (fault := _fault(body.short_answer, claims)):
        yield f"the short answer {fault}"
    for cell in body.answer_table.cells if body.answer_table else ():
        if fault := _fault(cell, claims):
            yield f"a cell of the answer's table {fault}"


def _cited_claims(body: Body) -> dict[str, Claim]:
    cited = {ref for section in body.sections for sentence in section.sentences for ref in sentence.claim_refs}
    return {claim.ref: claim for claim in body.claims if claim.ref in cited}


def _fault(answer: ShortAnswer, claims: Mapping[str, Claim]) -> str | None:
    cited = [claims[ref] for ref in answer.claim_refs if ref in claims]
    if not cited or len(cited) < len(answer.claim_refs) or any(each.support is Support.UNSUPPORTED for each in cited):
        return "does not cite a supported claim"
    if not any(answer.text in text_for_display(item) for claim in cited for item in claim.evidence):
        return "is not in its quotes"
    return None
