"""Scores a labelled sentence of a memo against the memo's report."""

from typing import NamedTuple

from citeproof_cli.evaluation import corrections
from citeproof_cli.evaluation.desks import MemoSentence
from citeproof_cli.evaluation.measures import GOLD_OF_LABEL, Gold, Marks, statement_marks
from citeproof_contracts.claims import Verdict
from citeproof_contracts.report import Report
from citeproof_judgement.verdicts import compound_verdict


class ScoredSentence(NamedTuple):
    verdict: Verdict | None
    correction: str | None
    right: bool
    marks: Marks


def score_sentence(case: MemoSentence, report: Report) -> ScoredSentence:
    checked = case.checked_in(report)
    verdict = compound_verdict([each.verdict for each in checked if each.verdict]) if checked else None
    correction = " ".join(each.correction.text for each in checked if each.correction) or None
    marks = statement_marks(case.gold, verdict)
    if case.gold is not Gold.OPINION:
        marks["facts_skipped"] = verdict is None
    if case.gold is Gold.TRUE:
        marks["true_corrected"] = correction is not None
    if case.gold is Gold.ERROR and case.right_value and corrections.is_figure(case.right_value):
        marks["corrected"] = corrections.has_right_figure(correction or "", case.text, case.right_value)
        marks["miscorrected"] = correction is not None and not marks["corrected"]
    right = GOLD_OF_LABEL.get(verdict) is case.gold if verdict else case.gold is Gold.OPINION
    return ScoredSentence(verdict, correction, right, marks)
