"""The setting that turns on search rank measurement, and its cost. Admission's estimates use both."""

from decimal import Decimal

from pydantic import Field

from citeproof_runtime.settings import EnvironmentSettings

# An estimate that errs high: a page costs $0.002, and five times that if its keyword holds an operator.
RANK_PAGE_USD = Decimal("0.01")


class RankTrackingSettings(EnvironmentSettings):
    dataforseo_login: str | None = Field(default=None, description="With it, X-Rays measure search ranks.")
