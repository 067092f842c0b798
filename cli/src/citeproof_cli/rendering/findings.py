"""What stands under a checked sentence in the terminal: its correction, derivations and nearest quotes."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from citeproof_cli.output import plain
from citeproof_contracts.claims import Claim, Operand
from citeproof_contracts.evidence import Quote, Stance
from citeproof_judgement.explanations import correction_note, deciding_quotes, page_of
from citeproof_text import text_for_display


def findings(
    claims: Sequence[Claim], correction: str, source_names: Mapping[str, str], *, quoting: bool
) -> Iterator[Text]:
    """Yield a line for each finding about these claims. `correction` is their sentence, corrected.

    With `quoting`, the quotes that decided against a claim are among the findings.
    """
    for claim in claims:
        if note := correction_note(claim, source_names):
            yield Text(plain(note))
        for item in deciding_quotes(claim) if quoting else ():
            yield _quoted("For" if item.stance is Stance.SUPPORTS else "Against", item)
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
