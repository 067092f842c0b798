from datetime import date
from decimal import Decimal

import pytest

from citeproof_contracts.claims import Confidence, Figure, Flag, Provenance, Support, Verdict
from citeproof_judgement.flags import flag_contested
from citeproof_judgement.reasons import Reason
from citeproof_judgement.sources import source_of
from citeproof_judgement.verdicts import band_of, build_claim, compound_verdict, verdict_of
from tests.judgement.building import TODAY, claim_on, labelled, page, upload

OPTIONS = {"ref": "c1", "min_sources": 1, "today": TODAY}
STAFF = "Orm Mills employed 240 people in 2025."
PAPER = page("paper.example/a", "In 2025, Orm Mills had a workforce of 240 people.")
UNION = page("union.example/a", "We counted 240 employees on the 2025 payroll at Orm Mills.")
OFFICE = page("labour.gov/a", STAFF)


@pytest.mark.parametrize(
    ("s", "c", "min_sources", "verdict"),
    [
        (2, 0, 2, Verdict.SUPPORTED),
        (1, 0, 1, Verdict.SUPPORTED),
        (1, 0, 2, Verdict.INSUFFICIENT_EVIDENCE),
        (0, 2, 2, Verdict.CONTRADICTED),
        (0, 1, 2, Verdict.INSUFFICIENT_EVIDENCE),
        (5, 1, 2, Verdict.DISPUTED),
        (0, 0, 1, Verdict.INSUFFICIENT_EVIDENCE),
    ],
)
def test_the_verdict_follows_from_the_count_of_origins(s, c, min_sources, verdict):
    assert verdict_of(s, c, min_sources) is verdict


def test_evidence_that_could_not_be_judged_blocks_supported():
    assert claim_on(STAFF, [PAPER], unjudged=True).verdict is Verdict.INSUFFICIENT_EVIDENCE


def test_a_compound_claim_takes_the_worst_verdict_of_its_parts():
    worst_first = [Verdict.CONTRADICTED, Verdict.DISPUTED, Verdict.INSUFFICIENT_EVIDENCE, Verdict.SUPPORTED]
    assert [compound_verdict(worst_first[n:][::-1]) for n in range(4)] == worst_first


def test_the_band_is_the_80_percent_wilson_interval():
    assert band_of(0, 0) == (0, 1)
    assert band_of(2, 0) == (0.5491, 1)
    assert band_of(1, 1) == pytest.approx((0.164, 0.836), abs=0.001)


def test_two_origins_corroborate_but_never_a_measured_signal():
    assert claim_on(STAFF, [PAPER, UNION]).support is Support.CORROBORATED
    assert claim_on(STAFF, [PAPER, UNION], provenance=Provenance.MEASURED).support is Support.SINGLE_SOURCE


def test_a_supports_label_without_agreement_is_void_and_says_why():
    claim = claim_on(STAFF.replace("240", "420"), [PAPER])
    assert (claim.support, claim.voided[0].void) == (Support.UNSUPPORTED, Reason.FIGURE_NOT_IN_QUOTE)


def test_another_year_contradicts_nothing():
    earlier = page("old.example/a", "Orm Mills employed 90 people in 2019.")
    assert claim_on(STAFF, [PAPER], [earlier]).verdict is Verdict.SUPPORTED


def test_one_origin_may_count_on_both_sides():
    other = page("paper.example/b", "Orm Mills employed 90 people in 2025.")
    claim = claim_on(STAFF, [PAPER], [other])
    assert (claim.verdict, claim.flags) == (Verdict.DISPUTED, (Flag.CONTESTED,))


def test_a_sentence_beside_the_point_does_not_outvote_the_one_that_disagrees():
    source = upload("Critics allege that the mill pollutes the river. An inquiry has begun.")
    assert claim_on("The mill pollutes the river.", [source]).support is Support.UNSUPPORTED


def test_sources_that_support_only_together_are_one_witness():
    parts = [page("a.example", "The Orm bridge is 900 metres long."), page("b.example", "The Orm bridge cost $4m.")]
    evidence = [item.replace(joint=True) for part in parts for item in labelled(part)]
    claim = build_claim("The 900-metre Orm bridge cost $4m.", evidence, map(source_of, parts), **OPTIONS)
    assert (claim.support, len(claim.evidence)) == (Support.SINGLE_SOURCE, 2)


@pytest.mark.parametrize(
    ("when", "published", "flags"),
    [
        (" in 2025", None, ()),
        (" in 2023", date(2024, 2, 1), ()),
        (" in March 2024", None, ()),
        (" in 2027", date(2024, 2, 1), (Flag.STALE,)),
        ("", date(2024, 5, 31), (Flag.STALE,)),
        ("", date(2024, 6, 1), ()),
        ("", None, (Flag.UNDATED,)),
    ],
)
def test_an_undated_statement_or_a_forecast_is_stale_after_24_months_but_history_is_not(when, published, flags):
    text = f"Orm Mills employed 240 people{when}."
    assert claim_on(text, [page("a.example", text, published=published)]).flags == flags


def test_a_forecast_for_the_year_of_its_publication_ages_too():
    text = "Orm Mills expects to employ 240 people in 2023."
    assert claim_on(text, [page("a.example", text, published=date(2023, 8, 1))]).flags == (Flag.STALE,)


def market(ref, text, value, unit="USD", period="2025"):
    figure = Figure(metric="market size", subject="flour", value=Decimal(value), unit=unit, period=period)
    statement = f"The flour market was worth {text} in {period}."
    return claim_on(statement, [page(f"{ref}.example", statement)], ref=ref, figure=figure)


def test_a_value_that_is_in_no_quote_is_flagged_at_low_confidence():
    claim = market("a", "$4 billion", "5e9")
    assert (claim.flags, claim.confidence) == ((Flag.VALUE_UNVERIFIED,), Confidence.LOW)
    assert market("a", "$4 billion", "4e9", "EUR").flags == (Flag.VALUE_UNVERIFIED,)


@pytest.mark.parametrize(
    ("other", "contested"),
    [
        (("$5 billion", "5e9"), False),
        (("$5.1 billion", "5.1e9"), True),
        (("$5.1 billion", "5.1", "billion dollars"), True),
        (("$4.1 billion", "4.1", "USD bn"), False),
        (("-$4 billion", "-4e9"), True),
        (("€9 billion", "9e9", "EUR"), False),
        (("$9 billion", "9e9", "USD", "2026"), False),
    ],
)
def test_figures_over_a_quarter_apart_are_contested_and_none_is_picked(other, contested):
    claims = flag_contested([market("a", "$4 billion", "4e9"), market("b", *other)])
    assert [claim.flags for claim in claims] == [(Flag.CONTESTED,) * contested] * 2


@pytest.mark.parametrize(
    ("sources", "options", "confidence"),
    [
        ([PAPER], {}, Confidence.MEDIUM),
        ([PAPER, UNION], {}, Confidence.HIGH),
        ([OFFICE], {}, Confidence.HIGH),
        ([page("reddit.com/a", STAFF)], {}, Confidence.LOW),
        ([OFFICE], {"provenance": Provenance.ESTIMATED}, Confidence.MEDIUM),
        ([OFFICE.replace(published=date(2020, 1, 1))], {}, Confidence.MEDIUM),
        ([OFFICE], {"ceiling": Confidence.LOW}, Confidence.LOW),
        ([], {}, Confidence.LOW),
    ],
)
def test_confidence_comes_from_support_provenance_and_reliability(sources, options, confidence):
    assert claim_on(STAFF, sources, **options).confidence is confidence
