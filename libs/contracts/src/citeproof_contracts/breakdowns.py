"""The rows behind a report's signals."""

from pydantic import Field

from citeproof_contracts.exports import ExportKind
from citeproof_contracts.values import Value


class Column(Value):
    key: str = Field(description="Its name in a CSV file, such as `revenue`.")
    label: str = Field(description="Its heading for a reader, with its unit.")
    numeric: bool = Field(default=False, description="Its cells are decimal strings.")


class Breakdown(Value):
    """A table from which one or more signals can be recomputed. A signal names it in `breakdown`."""

    key: str = Field(description="Unique within its report, such as `orders` or `matched_price.rival`.")
    title: str
    exports: tuple[ExportKind, ...] = Field(default=(), description="Which of the report's `exports` it was read from.")
    columns: tuple[Column, ...]
    rows: tuple[tuple[str | None, ...], ...] = Field(description="A cell is null where its value is not known.")

    def records(self) -> list[dict[str, str | None]]:
        """Return each row as a dictionary, by column key."""
        keys = [column.key for column in self.columns]
        return [dict(zip(keys, row, strict=True)) for row in self.rows]
