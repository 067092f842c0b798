"""The checks on a brief's short answer and table, which synthesize applies and publish and the audit repeat."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import TypeVar

from citeproof_contracts.answers import ProposedAnswer, ShortAnswer
from citeproof_contracts.claims import Claim, Derivation, Flag, Operation, Support
from citeproof_contracts.report import Body
from citeproof_text import text_for_display
from citeproof_text.quantities import quantities_in

AnyBody = TypeVar("AnyBody", bound=Body)

_NUMERAL = re.compile(r"\d[\d,]*(?:\.\d+)?")
_STORED_PRECISION = Decimal("0.0001")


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
    quotes = [text_for_display(item) for claim in cited for item in claim.evidence]
    derivations = [derivation for claim in cited for derivation in claim.derivations]
    if answer.formula:
        holds = any(_is_result(answer, each) for each in derivations) or _compares(answer, derivations)
        return None if holds else "is not its derivation's result"
    if answer.value is None:
        # It may be a column's name, which is part of a quote's context.
        unknown = not all(claim.has_context for claim in cited)
        return None if unknown or any(answer.text in quote for quote in quotes) else "is not in its quotes"
    return None if _digits(answer.value) in _digits_in(quotes) else "is not a figure of its quotes"


def _is_result(answer: ShortAnswer, derivation: Derivation) -> bool:
    """A result is shown with at least two digits. A comparison names what leads, and has no value."""
    if answer.value is None:
        return answer.formula == derivation.formula and derivation.operation in (Operation.COMPARISON, Operation.RANK)
    error = abs(abs(answer.value) - abs(derivation.result))
    return answer.formula == derivation.formula and error <= abs(derivation.result) / 20 + _STORED_PRECISION


def _compares(answer: ShortAnswer, derivations: Sequence[Derivation]) -> bool:
    """A choice among computed figures, such as growth rates, shows each one's formula in the order of their results."""
    results = [each.result for each in derivations]
    in_order = len(results) > 1 and results in (sorted(results), sorted(results, reverse=True))
    return in_order and answer.value is None and answer.formula == "; ".join(each.formula for each in derivations)


def _digits(value: Decimal) -> tuple[int, ...]:
    """Return a value's digits without its scale, which may stand in a caption pages away from the quote."""
    return value.normalize().as_tuple().digits


def _digits_in(quotes: Iterable[str]) -> set[tuple[int, ...]]:
    """A dash in a table stands for zero."""
    found = {_digits(Decimal(0))}
    for quote in quotes:
        found.update(_digits(quantity.value) for quantity in quantities_in(quote))
        found.update(_digits(Decimal(numeral.replace(",", ""))) for numeral in _NUMERAL.findall(quote))
    return found
