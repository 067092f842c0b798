"""Name the columns of a table whose empty cells were dropped, so that its rows differ in length."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from citeproof_text.cells import is_figure

UNKNOWN_COLUMN = "(column unknown)"

_CHANGE = re.compile(r"change|increase|decrease|variance|growth|\bvs?\b|versus|better|^[$%]$|^amt|^pct", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
# Where empty cells were dropped, so were the line breaks inside cells.
_LOST_SPACE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]|\d)|(?<=,)(?=\d{4})|(?<=%)(?=[A-Z])")
_NO_VALUE = re.compile(r"n/?[am]\.?|n\.[am]\.|\*+|nil|(?:19|20)\d\d", re.IGNORECASE)


def value_places(cells: Sequence[str]) -> list[int]:
    """Return the places of a row's filled cells that follow its labels."""
    filled = [place for place, cell in enumerate(cells) if cell]
    for index, place in enumerate(filled):
        if is_figure(cells[place]) or (index and _NO_VALUE.fullmatch(cells[place])):
            return filled[index:]
    return filled[1:]


def column_names(header: Sequence[Sequence[str]], body: Sequence[Sequence[str]]) -> list[str]:
    """Return a name for each column of values. A name is empty where the header cannot be matched to the column."""
    rows = [[row[place] for place in places] for row in body if (places := value_places(row))]
    layers = [filled for layer in header if (filled := [_LOST_SPACE.sub(" ", cell) for cell in layer if cell])]
    if not rows or not layers:
        return []
    counts = Counter(map(len, rows))
    widest = max(map(len, layers))
    fitting = [count for count in counts if count in (widest, widest - 1) and counts[count] * 5 >= len(rows)]
    width = max(fitting) if max(counts) <= widest and fitting else max(counts, key=lambda count: (counts[count], count))
    percents = [any("%" in row[place] for row in rows if len(row) == width) for place in range(width)]
    names = _lowest_layer(layers[-1], layers[-2] if len(layers) > 1 else [], percents)
    for layer in reversed(layers[:-1]):
        upper = _upper_layer(layer, names)
        names = [
            f"{above} {name}".strip() if above not in name else name for above, name in zip(upper, names, strict=True)
        ]
    return names


def names_for_row(names: Sequence[str], cells: Sequence[str]) -> list[str]:
    """Return a name for each of the row's cells. A row that lacks values keeps only the names that are certain."""
    places = value_places(cells)
    amounts = [name for name in names if not _CHANGE.search(name) and "%" not in name]
    fitting = next((option for option in (names, amounts) if len(option) == len(places)), None)
    if fitting is None:
        fitting = [_shared_opening(names)] * len(places)
    by_place = dict(zip(places, fitting, strict=True))
    return [by_place.get(place, "") for place in range(len(cells))]


def _shared_opening(names: Sequence[str]) -> str:
    """Return the words that every name starts with, followed by a mark that the column itself is unknown."""
    shared = []
    for words in zip(*(name.split() for name in names), strict=False):
        if len(set(words)) > 1:
            break
        shared.append(words[0])
    return " ".join([*shared, UNKNOWN_COLUMN]) if len(names) > 1 else " ".join(shared)


def _lowest_layer(layer: Sequence[str], above: Sequence[str], percents: Sequence[bool]) -> list[str]:
    width = len(percents)
    if len(layer) >= width:
        return list(layer[-width:])
    if len(layer) > 2 and not _YEAR.search(layer[0]) and all(map(_YEAR.search, layer[1:])):
        layer = layer[1:]
    changes = [name for name in above if _CHANGE.search(name)]
    if changes and len(layer) + len(changes) == width and len(layer) % len(changes) == 0:
        # "Change" spans two header rows, so only the upper one has it.
        size = len(layer) // len(changes)
        return [name for index, change in enumerate(changes) for name in (*layer[index * size :][:size], change)]
    if width % len(layer) == 0 and not (changes and not any(percents[: width // len(layer)])):
        return [name for name in layer for _ in range(width // len(layer))]
    dated = [name for name in layer if not _CHANGE.search(name)]
    if len(dated) > 1 and all(map(_YEAR.search, dated)):
        paired = width >= 2 * len(dated) and list(percents[: 2 * len(dated)]) == [False, True] * len(dated)
        names = [name for name in dated for _ in range(1 + paired)]
        if len(set(dated)) == len(dated) and (paired or changes or len(dated) < len(layer)):
            return names + ["Change"] * (width - len(names))
    return [UNKNOWN_COLUMN] * width


def _upper_layer(layer: Sequence[str], below: Sequence[str]) -> list[str]:
    """Spread each name of an upper header row over the columns that it spans."""
    width = len(below)
    if len(layer) in (width, width + 1):
        return list(layer[-width:])
    repeats = [place for place, name in enumerate(below) if name == below[0] != below[place - 1] or not place]
    kinds = [len(list(run)) for _, run in groupby(below, key=lambda name: bool(_CHANGE.search(name)))]
    spanning = [name for name in layer if not _CHANGE.search(name)]
    periods = [end - start for start, end in zip(repeats, [*repeats[1:], width], strict=True)]
    evenly = [width // len(layer)] * len(layer) if width % len(layer) == 0 else []
    for names, sizes in ((layer, periods), (layer, kinds), (spanning, periods), (layer, evenly), (layer[1:], periods)):
        if len(names) == len(sizes) and names:
            return [name for name, size in zip(names, sizes, strict=True) for _ in range(size)]
    # Dates over columns that cannot be told apart would be given to the wrong figures.
    return [UNKNOWN_COLUMN if any(map(_YEAR.search, layer)) else ""] * width
