"""A tenant's usage, and a run's estimated cost."""

from citeproof_contracts.values import Money, Value


class Usage(Value):
    month: str
    runs: int
    runs_in_flight: int
    spent_usd: Money
    reserved_usd: Money


class Allowance(Usage):
    """Usage beside its limits. None means no limit."""

    max_runs: int | None
    max_runs_in_flight: int
    max_usd: Money
    stored_bytes: int = 0
    max_stored_bytes: int | None = None
    report_days: int | None = None


class Estimate(Value):
    """A dry run: the request would be admitted now, reserving this much."""

    estimate_usd: Money
