"""The guard, which removes unsupported sentences from every report, and the checks on a finished report."""

from citeproof_judgement.guard.citations import number_sources
from citeproof_judgement.guard.report_checks import report_faults
from citeproof_judgement.guard.sections import GuardResult, guard
from citeproof_judgement.guard.sentence_checks import removal_reason, supporting_quotes

__all__ = ["GuardResult", "guard", "number_sources", "removal_reason", "report_faults", "supporting_quotes"]
