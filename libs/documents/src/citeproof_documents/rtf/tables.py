"""The columns of an RTF table. A row gives only its cells' right edges, so a merged cell is merely a wider one."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from citeproof_documents.tables import SPANNED, Cell, Grid, expand_merged_cells, repeated_label

# In twips.
_SAME_EDGE = 60


@dataclass
class RowLayout:
    edges: list[int] = field(default_factory=list)
    # The cells that continue the one on their left, and the one above them.
    merged_left: set[int] = field(default_factory=set)
    merged_up: set[int] = field(default_factory=set)

    def read(self, word: str, argument: str | None) -> None:
        """Take note of a control word of the row's definition."""
        if word == "cellx":
            self.edges.append(int(argument or 0))
        elif word in ("clmrg", "clvmrg"):
            (self.merged_left if word == "clmrg" else self.merged_up).add(len(self.edges))


def grid_of(rows: Sequence[tuple[list[str], RowLayout]]) -> Grid:
    widest = max((layout.edges for _, layout in rows), key=len)
    grid: Grid = []
    for texts, layout in rows:
        # Rows with the full number of cells line up, even where their edges do not.
        is_merged = len(texts) == len(layout.edges) < len(widest)
        ends = [bisect_right(widest, edge + _SAME_EDGE) for edge in layout.edges] if is_merged else None
        above = dict(enumerate(grid[-1])) if grid else {}
        cells, column = [], 0
        for at, text in enumerate(texts):
            width = max(ends[at] - column, 1) if ends else 1
            covered = repeated_label(above.get(column, "")) if at in layout.merged_up else ""
            cells.append(Cell(text or (SPANNED if at in layout.merged_left else covered), width))
            column += width
        grid += expand_merged_cells([cells])
    return grid
