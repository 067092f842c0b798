from datetime import date

from citeproof_cli.rendering.report import show
from citeproof_contracts.evidence import Evidence, Stance
from citeproof_contracts.report import Report
from citeproof_contracts.runs import Status
from citeproof_judgement.sources import source_of
from citeproof_judgement.verdicts import build_claim
from citeproof_text import quotes_in
from tests.judgement.building import upload


def test_a_void_label_stands_under_its_own_claim(capsys):
    terms = upload("Refunds cover up to 60% of the fare.")
    labels = [Evidence(**dict(quote), stance=Stance.SUPPORTS, score=1, judge="test") for quote in quotes_in(terms)]
    claims = [
        build_claim(statement, evidence, [source_of(terms)], ref=statement[0], min_sources=1, today=date(2026, 1, 1))
        for statement, evidence in (("The ferry is red.", []), ("Refunds cover 60% of the fare.", labels))
    ]
    show(Report(run_id="r", kind="check", status=Status.PUBLISHED, title="Fares", claims=claims), explained=True)
    claim, label, *_ = capsys.readouterr().out.partition("Overruled\n")[2].splitlines()
    assert claim.strip() == "Refunds cover 60% of the fare."
    assert label.startswith("· “Refunds cover up to 60% of the fare.” SUPPORTS is void")
