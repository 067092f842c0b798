"""Measures whose name is a formula, such as the current ratio."""

import re
from collections.abc import Iterator
from dataclasses import replace

from citeproof_contracts.claims import Operation
from citeproof_judgement.facts.candidates import Candidate
from citeproof_judgement.facts.operands import pairs
from citeproof_judgement.facts.scopes import FactSet
from citeproof_judgement.facts.sentence import Figure
from citeproof_judgement.facts.setting import label_terms
from citeproof_judgement.facts.statements import Target

_DEFINITIONS = {
    r"current ratio": (Operation.RATIO, "total current assets", "total current liabilities"),
    r"working capital(?! (?:loan|ratio|def))": (
        Operation.DIFFERENCE,
        "total current assets",
        "total current liabilities",
    ),
    r"effective (?:income )?tax rate": (Operation.SHARE, "income tax expense", "income before income taxes"),
    r"return on (?:total )?assets": (Operation.SHARE, "net income", "total assets"),
    r"return on equity": (Operation.SHARE, "net income", "total stockholders' equity"),
}


def operands_named(target: Target, figure: Figure) -> Iterator[tuple[Operation, Target, Target]]:
    """Yield the operation and the operands of each defined measure that is the figure's subject."""
    for name, (operation, *operands) in _DEFINITIONS.items():
        if re.search(rf"\b{name}\b", target.statement.text[slice(*figure.subject)], re.IGNORECASE):
            first, second = (replace(target, label=label_terms(each), shared={}) for each in operands)
            yield operation, first, second


def defined_measures(target: Target, figure: Figure, facts: FactSet) -> Iterator[Candidate]:
    """Yield the measure as computed. A source may define it otherwise, so the result is never certain."""
    for operation, first, second in operands_named(target, figure):
        for candidate in pairs(facts, first, second, [operation]):
            if all(fact.in_table for fact in candidate.facts):
                yield candidate.as_uncertain()
