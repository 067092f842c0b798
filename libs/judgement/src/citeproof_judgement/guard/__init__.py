"""The guard, which removes unsupported sentences from every report, and the checks on a finished report."""

from citeproof_judgement.guard.citations import number_sources
from citeproof_judgement.guard.objections import objection, supporting_quotes
from citeproof_judgement.guard.rechecking import recheck
from citeproof_judgement.guard.sections import Guarded, guard

__all__ = ["Guarded", "guard", "number_sources", "objection", "recheck", "supporting_quotes"]
