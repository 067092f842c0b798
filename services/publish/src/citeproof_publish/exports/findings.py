"""What was found about a checked sentence, as blocks of a document. Reports and Word comments share them."""

from collections.abc import Iterator

from citeproof_contracts.claims import Verdict
from citeproof_publish.exports.blocks import MUTED, VERDICT_COLOURS, Block, Span, bullet, paragraph, quotation
from citeproof_publish.presentation import wording
from citeproof_publish.presentation.evidence import Citation, ShownClaim


def verdict_span(verdict: Verdict, pattern: str = "{}") -> Span:
    return Span(text=pattern.format(wording.VERDICTS[verdict]), strong=True, ink=VERDICT_COLOURS[verdict])


def findings_of(shown: ShownClaim, most_quotes: int | None = None) -> Iterator[Block]:
    """Yield a claim's correction, its quotes, its derivations and the quotes that came nearest."""
    if shown.correction_note:
        yield paragraph(Span(text=shown.correction_note))
    for citation in shown.citations[:most_quotes]:
        yield from _quoted(citation.stance, citation)
    for derivation in shown.derivations:
        yield paragraph(Span(text="Worked out: ", ink=MUTED), Span(text=derivation.formula))
        yield from (bullet(Span(text=operand.summary)) for operand in derivation.operands)
    for citation in shown.nearest[:most_quotes]:
        yield from _quoted("Nearest quote", citation)
        yield paragraph(Span(text=wording.as_sentence(citation.reason)))
    if shown.claim.unjudged:
        yield paragraph(Span(text=wording.meaning(Verdict.INSUFFICIENT_EVIDENCE, [shown.claim])))
    elif not (shown.citations or shown.nearest):
        yield paragraph(Span(text=wording.NO_QUOTE))


def _quoted(label: str, citation: Citation) -> Iterator[Block]:
    since = f" ({citation.shown.change})" if citation.shown.change else ""
    yield paragraph(Span(text=f"{label}: {citation.where}{since}", ink=MUTED))
    yield quotation(citation.text)
