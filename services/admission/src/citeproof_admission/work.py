"""The most paid work that a run is expected to need."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Work:
    """Counts of paid work at standard depth."""

    questions: int = 0
    """Each is searched for, if the run asks for the web."""
    statements: int = 0
    """Each is judged against a few passages."""
    extractions: int = 0
    writings: int = 0
    other_usd: Decimal = Decimal(0)
    """Costs that do not depend on the model, such as search ranks."""
