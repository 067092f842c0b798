from citeproof_contracts.claims import Provenance
from citeproof_contracts.ratings import Rating
from citeproof_contracts.report import Body, Section, Sentence
from citeproof_market.changes import changes_section
from tests.market.shops import claim, signal


def report_with(*statements, **sentence):
    claims = [claim(str(number), statement) for number, statement in enumerate(statements)]
    sentences = [Sentence(**{"text": each.statement, "claim_refs": (each.ref,), **sentence}) for each in claims]
    return Body(claims=claims, sections=[Section(key="answer", sentences=sentences)])


def change_sentences(before, now):
    return [(each.text, each.claim_refs) for each in changes_section(before, now).sentences]


def report_with_revenue(value):
    return Body(
        signals=[signal(value=value)], claims=[claim("revenue", "Revenue moved.", provenance=Provenance.MEASURED)]
    )


def test_new_wording_of_the_same_evidence_and_a_wobble_are_no_change():
    nothing = [("Nothing of note has changed since the last run.", ())]
    assert (
        change_sentences(report_with("Tea sold well."), report_with("Tea sold well.", text="Sales of tea were good."))
        == nothing
    )
    assert change_sentences(report_with_revenue(1000), report_with_revenue(1010)) == nothing


def test_a_new_fact_is_cited_and_one_that_is_gone_is_only_counted():
    assert change_sentences(
        report_with("Tea sold well.", "Oats fell."), report_with("Tea sold well.", "Rye rose.")
    ) == [
        ("New: Rye rose.", ("1",)),
        ("Quotes that are new: 1. Quotes of the last run that are no longer cited: 1.", ()),
    ]


def test_a_moved_signal_is_set_beside_its_last_value():
    assert change_sentences(report_with_revenue(1000), report_with_revenue(1300)) == [
        ("Revenue moved. The last run gave EUR 1,000.", ("revenue",))
    ]


def test_a_changed_verdict_and_rating_are_named():
    before, now = (
        report_with("Tea sold well.", verdict=verdict, author="requester") for verdict in ("SUPPORTED", "DISPUTED")
    )
    assert change_sentences(before, now) == [
        ("The verdict on “Tea sold well.” went from supported to disputed.", ("0",))
    ]
    before, now = (Body(ratings=[Rating(dimension="price", standing=standing)]) for standing in ("behind", "ahead"))
    assert change_sentences(before, now) == [
        ("Price went from “Your store is cheaper” to “The competitor is cheaper”.", ())
    ]
