"""The guard that every report passes through, and the check of a finished report."""

from citeproof_judgement.guard.citations import number_sources
from citeproof_judgement.guard.objections import objection, supporting_quotes
from citeproof_judgement.guard.rechecking import recheck
from citeproof_judgement.guard.sections import Guarded, guard

__all__ = ["Guarded", "guard", "number_sources", "objection", "recheck", "supporting_quotes"]
