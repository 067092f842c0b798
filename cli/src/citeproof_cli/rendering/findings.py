"""What stands under a checked sentence in the terminal: its correction, derivations and nearest quotes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from rich.text import Text

from citeproof_cli.output import plain
from citeproof_contracts.claims import Claim, Operand, Verdict
from citeproof_contracts.evidence import Quote
from citeproof_judgement.explanations import correction_note, page_of, quote_order
from citeproof_text import text_for_display


def findings(claims: Sequence[Claim], correction: str, source_names: Mapping[str, str]) -> Iterator[Text]:
    """Yield a line for each finding about these claims. `correction` is their sentence, corrected."""
    for claim in claims:
        if note := correction_note(claim, source_names):
            yield Text(plain(note))
        if claim.verdict is Verdict.CONTRADICTED and claim.evidence:
            yield _quoted("Against", min(claim.evidence, key=partial(quote_order, claim)))
        for derivation in claim.derivations:
            yield _labelled("Worked out", derivation.formula)
            for operand in derivation.operands:
                yield Text.assemble(f"  {plain(operand.text)}: {plain(operand.scope)}", _place(operand))
        for near in claim.nearest:
            yield _quoted("Nearest", near)
            yield Text(f"  Does not count: {plain(near.reason)}", "dim")
    if correction:
        yield Text.assemble(("Correction: ", "bold green"), plain(correction))


def _labelled(label: str, text: str) -> Text:
    return Text.assemble((f"{label}: ", "dim"), plain(text))


def _quoted(label: str, quote: Quote) -> Text:
    return _labelled(label, f"“{text_for_display(quote)}”").append(_place(quote))


def _place(cited: Quote | Operand) -> Text:
    return Text(f" [{plain(cited.source_ref)}] {plain(page_of(cited))}".rstrip(), "cyan")
