"""Parse a review app's export. Neither the reviewer nor the review's text is read."""

from collections.abc import Iterator

from citeproof_admission.exports.cells import Cells
from citeproof_admission.exports.sheet import invalid_export
from citeproof_contracts.exports import Review

# A review that is hidden or not yet moderated is still a customer's rating, and leaving it out would flatter the store.
_NOT_A_REVIEW = ("spam", "deleted")


def reviews(cells: Cells) -> Iterator[Review]:
    rows = zip(cells.days("day"), cells.amounts("rating"), cells.words("status"), strict=True)
    for row, (day, rating, status) in enumerate(rows):
        if day is None or not rating or status in _NOT_A_REVIEW:
            continue
        if not 1 <= rating <= 5:
            raise invalid_export(f"line {cells.lines[row]} has the rating {rating}: expected 1 to 5 stars")
        yield Review(day, rating)
