from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citeproof_contracts.claims import Confidence, Figure, Flag, Provenance, Support
from citeproof_contracts.errors import CiteproofError
from citeproof_contracts.items import (
    ApprovalDecision,
    DecisionRequest,
    Proposal,
    ProposalStatus,
    Quadrant,
    StoredDecision,
    Tows,
)
from citeproof_contracts.report import Report, Sentence
from citeproof_contracts.signals import Comparator
from citeproof_market.signals.comparisons import confidence_ceiling
from citeproof_market.swot.decisions import apply_ruling, evidence_hash, initial_proposal_status
from citeproof_market.swot.items import ItemDraft, SupportedClaims, admissible_wording, draft_items
from citeproof_market.swot.matrix import Pairing, build_entries, build_sections, build_strategies, with_items
from tests.market.shops import claim, signal

NOW = datetime(2026, 7, 1, tzinfo=UTC)
S, W, O, T = Quadrant  # noqa: E741
HISTORY, COMPETITOR, EXPOSURE = Comparator


def facts_of(*signals, market=()):
    kinds = {False: Provenance.MEASURED, True: Provenance.ESTIMATED}
    measured = [claim(each.key, f"About {each.key}.", provenance=kinds[each.estimated]) for each in signals]
    return SupportedClaims.of([*measured, *market], signals)


FACTS = facts_of(
    signal("rising", previous=1000),
    signal("flat", previous=1190),
    signal("bare"),
    signal("guessed", previous=1000, estimated=True),
    signal("exposed", exposure=300),
    signal("cheaper", competitor=1500, better="lower", external=True),
    signal("theirs", previous=1000, subject="Rival"),
    market=[claim("news", confidence=Confidence.LOW), claim("void", support=Support.UNSUPPORTED)],
)


def draft(quadrant, refs, comparator=None):
    return ItemDraft(quadrant, Sentence(text=refs, claim_refs=tuple(refs.split())), comparator)


def entries(drafts, facts=FACTS, decisions=()):
    return build_entries([(each, (each.sentence,)) for each in drafts], facts, decisions)


def item_of(measured, decisions=()):
    facts = facts_of(measured)
    return entries(draft_items(facts), facts, decisions)[0].item


def dismissal_of(item):
    about = item.model_dump(include={"evidence_hash", "quadrant", "basis"})
    return [StoredDecision(choice="dismissed", reason="Known", run_id="r", user_id="ann", decided_at=NOW, **about)]


@pytest.mark.parametrize(
    ("item", "stands"),
    [
        pytest.param(draft(S, "rising", HISTORY), True, id="a measured rise"),
        pytest.param(draft(W, "exposed", EXPOSURE), True, id="money at risk"),
        pytest.param(draft(S, "cheaper", COMPETITOR), True, id="a lead over competitors"),
        pytest.param(draft(O, "cheaper"), True, id="external, by a signal against competitors"),
        pytest.param(draft(T, "news"), True, id="external, by a market claim"),
        pytest.param(draft(T, "theirs", HISTORY), True, id="external, by a competitor's own trend"),
        pytest.param(draft(T, ""), False, id="no claim"),
        pytest.param(draft(T, "void"), False, id="an unsupported claim"),
        pytest.param(draft(S, "rising invented", HISTORY), False, id="an unknown claim"),
        pytest.param(draft(S, "news", HISTORY), False, id="internal, by a market claim"),
        pytest.param(draft(W, "theirs", HISTORY), False, id="internal, by another's signal"),
        pytest.param(draft(S, "guessed", HISTORY), False, id="internal, by an estimate"),
        pytest.param(draft(S, "rising"), False, id="no comparator"),
        pytest.param(draft(S, "rising", COMPETITOR), False, id="a comparator that the signal lacks"),
        pytest.param(draft(S, "bare", HISTORY), False, id="a signal with no comparator"),
        pytest.param(draft(W, "rising", HISTORY), False, id="good news as a weakness"),
        pytest.param(draft(S, "flat", HISTORY), False, id="no material change"),
        pytest.param(draft(O, "rising", HISTORY), False, id="external, by the store's own history"),
    ],
)
def test_admissibility(item, stands):
    assert bool(admissible_wording(item, FACTS)) == bool(entries([item])) == stands


def test_code_drafts_an_item_for_each_signal_that_stands_out():
    items = {entry.item.claim_refs[0]: entry.item.ref for entry in entries(draft_items(FACTS))}
    assert items == {"rising": "S1", "exposed": "W1", "cheaper": "O1", "theirs": "T1"}


def test_a_share_that_moved_within_chance_makes_no_item():
    drafted = [list(draft_items(facts_of(signal("repeat", 30, unit="%", previous=25, sample=n)))) for n in (40, 4000)]
    assert list(map(len, drafted)) == [0, 1]


@pytest.mark.parametrize(("value", "flags", "quadrants"), [(6, (), [O]), (-6, (), [T]), (6, (Flag.STALE,), [])])
def test_market_growth_is_an_opportunity_and_decline_a_threat_unless_stale(value, flags, quadrants):
    figure = Figure(metric="growth", subject="coffee", value=value, unit="%")
    facts = facts_of(market=[claim("g", question_ref="growth", figure=figure, flags=flags)])
    assert [each.quadrant for each in draft_items(facts)] == quadrants


def test_a_forecast_size_alone_is_no_sign_of_growth():
    figure = Figure(metric="forecast market size", subject="coffee", value=10**9, unit="EUR")
    assert list(draft_items(facts_of(market=[claim("g", question_ref="growth", figure=figure)]))) == []


def test_an_item_is_as_confident_as_its_weakest_claim():
    assert entries([draft(S, "rising news", HISTORY)])[0].item.confidence is Confidence.LOW


def test_a_signal_from_few_rows_is_less_sure():
    assert [confidence_ceiling(signal(sample=rows)) for rows in (12, 50, 500)] == list(Confidence)


def test_a_strategy_joins_surviving_items_of_the_quadrants_that_it_names():
    strength, fallen = draft(S, "rising", HISTORY), draft(W, "void", HISTORY)
    first, second = draft(T, "theirs", HISTORY), draft(T, "news")
    proposed = [Pairing(Tows.ST, strength, second), Pairing(Tows.WT, fallen, first), Pairing(Tows.SO, strength, first)]
    (strategy,) = build_strategies(entries([strength, fallen, first, second]), proposed)
    assert (strategy.tows, strategy.item_refs, strategy.confidence) == (Tows.ST, ("S1", "T2"), Confidence.LOW)


def test_a_dismissed_item_leaves_its_quadrant_and_its_strategies():
    drafts = [draft(S, "rising", HISTORY), draft(T, "news")]
    standing = entries(drafts, decisions=dismissal_of(entries(drafts)[0].item))
    assert build_strategies(standing) == []
    assert [each.key for each in build_sections(standing, []) if each.sentences] == ["summary", "threats", "dismissed"]


def test_the_hash_covers_the_quadrant_and_the_sorted_values_at_two_digits():
    basis = {"a": Decimal(1210), "b": None}
    assert evidence_hash(S, basis) == evidence_hash(S, {"b": None, "a": Decimal("1249.00")})
    assert len({evidence_hash(S, basis), evidence_hash(W, basis), evidence_hash(S, basis | {"a": Decimal(1260)})}) == 3


def test_the_same_hash_inherits_a_decision_beyond_a_wobble_and_whatever_the_dates():
    decisions = dismissal_of(item_of(signal(value=1160, exposure=1160)))
    assert item_of(signal(value=1240, exposure=1240, period=None), decisions).dismissed


@given(st.integers(100, 10**7), st.sampled_from(["0.99", "1.01"]), st.sampled_from(["0.85", "1.15"]))
def test_a_dismissal_survives_a_one_percent_wobble_and_not_a_material_move(value, wobble, move):
    def exposed(factor):
        return signal(value=value * Decimal(factor), exposure=value * Decimal(factor) / 4)

    decisions = dismissal_of(item_of(exposed(1)))
    assert item_of(exposed(wobble), decisions).dismissed
    assert item_of(exposed(move), decisions).decision is None


def test_a_dismissal_survives_a_wobble_across_a_rounding_edge():
    decisions = dismissal_of(before := item_of(signal(value=1245, exposure=50)))
    after = item_of(signal(value=1257, exposure=50), decisions)
    assert (after.evidence_hash == before.evidence_hash, after.dismissed) == (False, True)


def test_a_dismissal_needs_a_reason():
    with pytest.raises(ValueError, match="needs a `reason`"):
        DecisionRequest(choice="dismissed")


def test_a_proposal_is_a_recommendation_at_low_confidence_and_otherwise_needs_approval():
    item = item_of(signal(exposure=50))
    assert [initial_proposal_status(item.replace(confidence=each)) for each in Confidence] == [
        "recommended",
        "pending",
        "pending",
    ]


@pytest.mark.parametrize(
    ("status", "user"), [("pending", "ann"), ("pending", None), ("recommended", "bob"), ("rejected", "bob")]
)
def test_only_another_user_decides_and_only_what_is_pending(status, user):
    fields = dict.fromkeys(("proposal_id", "run_id", "item_ref", "evidence_hash", "action"), "x")
    proposal = Proposal(**fields, status="pending", requested_by="ann", created_at=NOW)
    assert apply_ruling(proposal, ApprovalDecision(approved=True), "bob", NOW).status is ProposalStatus.APPROVED
    with pytest.raises(CiteproofError):
        apply_ruling(proposal.replace(status=ProposalStatus(status)), ApprovalDecision(approved=True), user, NOW)


@pytest.mark.parametrize(("names", "inherited"), [(["Mug"], True), (["Pot"], False), (["Mug", "Jar", "Pot"], False)])
def test_a_dismissal_covers_only_the_products_that_it_named(names, inherited):
    decisions = dismissal_of(item_of(signal("stock_out", exposure=50, names=["Mug", "Jar"])))
    assert item_of(signal("stock_out", exposure=50, names=names), decisions).dismissed == inherited


@given(st.sets(st.sampled_from(["S1", "W1", "O1", "T1"])), st.sets(st.sampled_from(["S1", "W1", "O1", "T1"])))
def test_a_published_swot_shows_later_decisions_as_a_rebuilt_one_would(then, now):
    def built(dismissed):
        items = [entry.item for entry in entries(draft_items(FACTS))]
        decisions = [each for item in items if item.ref in dismissed for each in dismissal_of(item)]
        standing = entries(draft_items(FACTS), decisions=decisions)
        strategies = build_strategies(standing)
        body = {"sections": build_sections(standing, strategies), "items": [entry.item for entry in standing]}
        return Report(run_id="r", kind="swot", status="published", strategies=strategies, **body)

    assert with_items(built(then), built(now).items) == built(now)
    assert "Nothing stands out" not in str(built(now).sections)
