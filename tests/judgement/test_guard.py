import pytest

from citeproof_contracts.claims import Flag, Verdict
from citeproof_contracts.report import Author, Body, Section, Sentence
from citeproof_judgement.guard import guard, number_sources, report_faults
from citeproof_judgement.reasons import Reason
from citeproof_judgement.sources import source_of
from citeproof_judgement.verdicts import rebuild_claim
from tests.judgement.building import TODAY, claim_on, page, upload

STAFF = "Orm Mills employs 240 people."
NOTES = upload(STAFF)
CLAIMS = [claim_on(STAFF, [NOTES]), claim_on("Orm Mills exports rye.", ref="c2")]


def says(text, *refs, author=Author.MODEL):
    return Sentence(text=text, claim_refs=refs, author=author)


def report(*sentences, claims=CLAIMS, documents=(NOTES,), vetoes=()):
    sources = tuple(map(source_of, documents))
    guarded = guard([Section(key="answer", sentences=sentences)], claims, sources, dict.fromkeys(vetoes, Reason.VETOED))
    return number_sources(Body(**guarded._asdict(), claims=tuple(claims), sources=sources))


def texts(body):
    return [sentence.text for sentence in body.sections[0].sentences]


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        (says(STAFF), Reason.NO_CITATION),
        (says(STAFF, "c9"), Reason.UNKNOWN_CLAIM),
        (says("Orm Mills exports rye.", "c2"), Reason.UNSUPPORTED_CLAIM),
        (says("Orm Mills employs 420 people.", "c1"), Reason.FIGURE_NOT_IN_QUOTE),
        (says("Orm Mills employs 240 people (https://orm.example).", "c1"), Reason.MODEL_URL),
        (says("Orm Mills employs 240.", "c1", author=Author.SOURCE), Reason.NOT_VERBATIM),
    ],
)
def test_a_sentence_that_breaks_a_rule_is_deleted_and_counted(sentence, reason):
    body = report(says(STAFF, "c1"), sentence)
    assert texts(body) == [STAFF]
    assert ([removed.reason for removed in body.removed], body.coverage.cited_share) == ([reason], 0.5)


def test_the_judge_can_veto_a_models_sentence_but_not_a_quotation():
    written, quoted = says("Orm Mills has 240 staff.", "c1"), says(STAFF, "c1", author=Author.SOURCE)
    assert texts(report(written, quoted, vetoes=[written, quoted])) == [STAFF]


def test_a_sentence_that_leans_on_a_deleted_one_goes_too():
    body = report(says("Tarpon is a rival."), says("It employs 240 people.", "c1"), says(STAFF, "c1"))
    assert [removed.reason for removed in body.removed] == [Reason.NO_CITATION, Reason.LEANS_ON_REMOVED]


def test_a_models_own_markers_are_dropped():
    assert texts(report(says("Orm Mills employs 240 people [7].", "c1"))) == [STAFF]


def test_a_single_web_source_is_attributed():
    web = page("paper.example/a", STAFF)
    body = report(says(STAFF, "c1"), claims=[claim_on(STAFF, [web])], documents=[web])
    assert (texts(body), report_faults(body)) == ([f"According to paper.example: {STAFF}"], [])


def test_code_prints_the_other_side_of_a_contested_claim():
    other = upload("Orm Mills employs 90 people.", "survey")
    body = report(says(STAFF, "c1"), claims=[claim_on(STAFF, [NOTES], [other])], documents=[NOTES, other])
    assert texts(body) == [STAFF, "By contrast, survey says: “Orm Mills employs 90 people.”"]
    assert all(Flag.CONTESTED in sentence.flags for sentence in body.sections[0].sentences)


def with_claim(body, **changes):
    return body.replace(claims=(body.claims[0].replace(**changes),))


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (lambda b: b.replace(sections=(Section(key="a", sentences=(says("It has 9 mills.", "c1"),)),)), "a figure"),
        (lambda b: b.replace(sources=()), "not listed"),
        (lambda b: b.replace(verdict=Verdict.CONTRADICTED), "does not follow"),
        (lambda b: with_claim(b, min_sources=2), "its verdict"),
        (lambda b: with_claim(b, statement="Orm Mills employs 420 people."), "is void"),
        (lambda b: with_claim(b, evidence=(b.claims[0].evidence[0].replace(end=3),)), "offsets"),
    ],
)
def test_publish_finds_what_was_changed_after_the_guard(tamper, fault):
    body = report(says(STAFF, "c1"))
    assert report_faults(body) == []
    assert any(fault in found for found in report_faults(tamper(body)))


def test_a_claim_made_under_other_rules_is_counted_again_but_its_labels_are_not_reviewed():
    claim = claim_on(STAFF, [NOTES], containing="240")
    reworded, sources = claim.replace(statement=STAFF.replace("240", "420")), [source_of(NOTES)]
    assert rebuild_claim(reworded, sources, TODAY).voided
    assert rebuild_claim(reworded, sources, TODAY, same_rules=False).verdict is Verdict.SUPPORTED
    assert (
        rebuild_claim(reworded.replace(evidence=()), sources, TODAY, same_rules=False).verdict is not Verdict.SUPPORTED
    )
