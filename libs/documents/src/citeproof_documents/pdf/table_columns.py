"""The columns of an unruled table, and the placing of spans in them."""

from citeproof_documents.pdf.geometry import Row, TextSpan

Column = tuple[float, float]


def columns_of(rows: list[Row]) -> list[Column]:
    """Return each column's extent. The fullest rows go first, so that a header across two cannot merge them."""
    columns: list[Column] = []
    for row in sorted(rows, key=len, reverse=True):
        for span in row:
            met = [column for column in columns if column[0] < span.right and span.left < column[1]]
            if len(met) == 1:
                others = [
                    other for other in row if other is not span and other.left < met[0][1] and met[0][0] < other.right
                ]
                if not others:
                    columns[columns.index(met[0])] = (min(met[0][0], span.left), max(met[0][1], span.right))
            elif not met:
                columns.append((span.left, span.right))
    return _without_offsets(sorted(columns), rows)


def _without_offsets(columns: list[Column], rows: list[Row]) -> list[Column]:
    """Merge neighbours that no row fills both of, such as a centred name and the right-aligned figures under it."""
    filled = zip(*(cells_of(row, columns) for row in rows), strict=True)
    merged: list[tuple[Column, set[int]]] = []
    for column, cells in reversed(list(zip(columns, filled, strict=True))):
        used = {number for number, cell in enumerate(cells) if cell}
        # A centred label stands alone in its row, and belongs with the labels rather than with the figures.
        is_label = bool(merged) and len(merged) > 1 and all(len(rows[number]) == 1 for number in used)
        if merged and not used & merged[-1][1] and not (is_label and column != columns[0]):
            merged[-1] = ((column[0], merged[-1][0][1]), used | merged[-1][1])
        else:
            merged.append((column, used))
    return [column for column, _ in reversed(merged)]


def columns_under(span: TextSpan, columns: list[Column]) -> list[int]:
    """Return the columns that the span overlaps, or else the nearest one."""
    met = [number for number, (left, right) in enumerate(columns) if left <= span.right and span.left <= right]
    return met or [
        min(range(len(columns)), key=lambda at: max(columns[at][0] - span.right, span.left - columns[at][1]))
    ]


def cells_of(row: Row, columns: list[Column]) -> list[str]:
    cells = [""] * len(columns)
    for span in row:
        met = columns_under(span, columns)
        number = next((number for number in met if not cells[number]), met[0])
        cells[number] = f"{cells[number]} {span.text}".strip()
    return cells
