"""Figures that code computes from cited operands, and checks again from the finished claim."""

from decimal import Decimal

import pytest

from citeproof_contracts.claims import Operation, Verdict
from citeproof_judgement.facts.verification import fact_faults
from tests.facts.checking import check
from tests.facts.reports import HARLOW

MARGIN = "Harlow's operating margin was 3.9% in fiscal 2023."


@pytest.mark.parametrize(
    ("statement", "operation", "formula"),
    [
        ("Harlow's revenue fell 10.6% in fiscal 2023.", Operation.GROWTH, "(46,298 − 51,761) / 51,761 = −10.55%"),
        (MARGIN, Operation.SHARE, "1,795 / 46,298 = 3.88%"),
        ("Domestic was 84% of Harlow's total revenue in fiscal 2023.", Operation.SHARE, "38,794 / 46,298 = 83.79%"),
        (
            "Net earnings fell by $1,035 million in fiscal 2023.",
            Operation.DIFFERENCE,
            "1,419 − 2,454 = −$1,035 million",
        ),
        (
            "International and Services revenue together came to $7.5 billion in fiscal 2023.",
            Operation.SUM,
            "4,504 + 3,000 = $7,504 million",
        ),
        (
            "Net earnings averaged $1,936.5 million in fiscal 2022 and fiscal 2023.",
            Operation.MEAN,
            "(2,454 + 1,419) / 2 = $1,936.5 million",
        ),
        (
            "International revenue was higher than Services revenue in fiscal 2023.",
            Operation.COMPARISON,
            "4,504 > 3,000",
        ),
        ("Domestic was the largest segment by revenue in fiscal 2023.", Operation.RANK, "38,794 > 4,504 > 3,000"),
    ],
)
async def test_a_figure_that_the_source_does_not_print_is_computed(statement, operation, formula):
    claim = await check(statement, HARLOW)
    assert claim.verdict is Verdict.SUPPORTED
    assert [(each.operation, each.formula) for each in claim.derivations] == [(operation, formula)]
    assert not list(fact_faults(claim.statement, claim.evidence, claim.derivations))


@pytest.mark.parametrize(
    "statement",
    [
        "Harlow's revenue fell 16.6% in fiscal 2023.",
        "Harlow's revenue grew 10.6% in fiscal 2023.",
        "Harlow's operating margin was 5.9% in fiscal 2023.",
        "Services revenue was higher than International revenue in fiscal 2023.",
    ],
)
async def test_wrong_arithmetic_is_contradicted_with_its_formula(statement):
    claim = await check(statement, HARLOW)
    assert claim.verdict is Verdict.CONTRADICTED
    assert claim.derivations


def with_first_operand(derivation, **changes):
    return derivation.replace(operands=(derivation.operands[0].replace(**changes), *derivation.operands[1:]))


@pytest.mark.parametrize(
    "alter",
    [
        lambda each: each.replace(result=Decimal("4.2")),
        lambda each: each.replace(formula="1,975 / 46,298 = 3.88%"),
        lambda each: each.replace(operation=Operation.GROWTH),
        lambda each: with_first_operand(each, value=Decimal(1_975_000_000)),
        lambda each: with_first_operand(each, start=0, end=5),
    ],
)
async def test_an_altered_derivation_fails_the_check(alter):
    claim = await check(MARGIN, HARLOW)
    assert list(fact_faults(claim.statement, claim.evidence, [alter(claim.derivations[0])]))


async def test_a_figure_that_its_derivation_does_not_give_fails_the_check():
    claim = await check(MARGIN, HARLOW)
    assert list(fact_faults(MARGIN.replace("3.9", "4.9"), claim.evidence, claim.derivations))
    assert list(fact_faults(MARGIN, claim.evidence, ()))
