"""Check a request against the limits of the tenant's plan."""

from decimal import Decimal

from citeproof_admission.plans import Limits
from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import Depth
from citeproof_contracts.usage import Usage


def require_features(limits: Limits, kind: str, depth: Depth) -> None:
    """Raise unless the plan includes this kind and depth."""
    if limits.kinds is not None and kind not in limits.kinds:
        raise CiteproofError(Code.PLAN_FEATURE_REQUIRED, f"this plan has no `{kind}` runs")
    if depth not in limits.depths:
        raise CiteproofError(Code.PLAN_DEPTH_NOT_ALLOWED, f"this plan has no `{depth}` runs")


def require_quota(limits: Limits, usage: Usage, estimate: Decimal) -> None:
    """Raise if one more run would exceed the concurrency limit, the monthly quota or the monthly budget."""
    if usage.runs_in_flight >= limits.runs_in_flight:
        message = f"this plan allows {limits.runs_in_flight} runs at once; wait for one to end"
        raise CiteproofError(Code.TOO_MANY_RUNS_IN_FLIGHT, message, retry_after=1)
    if limits.monthly_runs is not None and usage.runs >= limits.monthly_runs:
        raise CiteproofError(
            Code.MONTHLY_QUOTA_EXHAUSTED, f"all {limits.monthly_runs:,} runs of {usage.month} are used"
        )
    # A free run is admitted even if the budget is spent.
    if estimate and usage.spent_usd + usage.reserved_usd + estimate > limits.monthly_usd:
        raise CiteproofError(
            Code.MONTHLY_BUDGET_EXHAUSTED,
            f"this run may cost ${estimate:.2f}, and of this month's ${limits.monthly_usd:.2f}, ${usage.spent_usd:.2f} "
            f"is spent and ${usage.reserved_usd:.2f} reserved",
            # What is reserved may soon be freed.
            retry_after=1 if usage.spent_usd + estimate <= limits.monthly_usd else None,
        )
