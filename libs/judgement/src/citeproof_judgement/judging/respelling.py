"""Figures are code's business: the model takes "€1.2bn" and "€1,200 million" for a contradiction."""

from collections.abc import Sequence

from citeproof_contracts.evidence import Quote
from citeproof_judgement.agreement.figures import bears_out, figures_of, stated_figures
from citeproof_judgement.agreement.mentions import Mention
from citeproof_judgement.agreement.passages import Case, case_of
from citeproof_judgement.quantities import Bound


def respelled(statement: str, quotes: Sequence[Quote]) -> str:
    """The statement with each figure that the quotes bear out written as they write it. It is judged, never shown."""
    case = case_of(statement, quotes)
    text = case.stated.text
    for stated in sorted(stated_figures(case.stated), key=lambda mention: -mention.quantity.start):
        said = stated.quantity
        spellings = [] if said.in_range else _spellings(case, stated)
        if spellings and text[said.start : said.end].casefold() not in map(str.casefold, spellings):
            text = text[: said.start] + spellings[0] + text[said.end :]
    return text


def _spellings(case: Case, stated: Mention) -> list[str]:
    spellings = []
    for passage in case.passages:
        for quoted in figures_of(passage)[0]:
            found = quoted.quantity
            if found.in_range or not bears_out(stated, quoted) or not _near(stated, quoted):
                continue
            if not passage.row:
                spellings += [s.text[found.start : found.end] for s in passage.sentences if found in s.quantities]
            elif found.scale != stated.quantity.scale:
                spellings.append(f"{abs(found.value) / found.scale:,f}")
    return spellings


def _near(stated: Mention, quoted: Mention) -> bool:
    """The same amount, or one that rounds to it. A figure that merely keeps within a bound is another figure."""
    said, found = stated.quantity, quoted.quantity
    return said.value == found.value or said.bound in (Bound.EXACT, Bound.ABOUT, Bound.NEARLY)
