"""The numbers of list items and clauses, which word processors compute and do not store."""

import re
from collections import defaultdict
from collections.abc import Iterable

from lxml.etree import _Element as Element

from citeproof_documents.list_numerals import BULLET, numeral
from citeproof_documents.office.markup import attribute, name_of, property_value

_WORD_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}


class WordLists:
    """The lists of a Word document. Ask for each paragraph's number once, in order."""

    def __init__(self, definitions: Iterable[Element]) -> None:
        elements = list(definitions)
        self._lists = {attribute(one, "numId"): one for one in elements if name_of(one) == "num"}
        self._shared = {attribute(one, "abstractNumId"): one for one in elements if name_of(one) == "abstractNum"}
        self._counters: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str | None, int]] = set()

    def next_number(self, list_id: str | None, depth: int) -> str:
        """Return the next item's number as it is shown or a bullet, or "" for a paragraph outside any list."""
        if (own := self._lists.get(list_id)) is None:
            return ""
        shared_id = property_value(own, "abstractNumId")
        sources = [source for source in (self._shared.get(shared_id), own) if source is not None]
        levels = {int(attribute(level, "ilvl") or 0): level for source in sources for level in source.iter("{*}lvl")}
        if depth not in levels or property_value(levels[depth], "numFmt") == "none":
            return ""
        if property_value(levels[depth], "numFmt") == "bullet":
            return BULLET
        counters = self._counters[shared_id]
        restarts = {attribute(one, "ilvl"): property_value(one, "startOverride") for one in own.iter("{*}lvlOverride")}
        if (list_id, depth) not in self._started and (restart := restarts.get(str(depth))):
            counters[depth] = int(restart) - 1
        self._started.add((list_id, depth))
        starts = {at: int(property_value(level, "start") or 1) for at, level in levels.items()}
        counters[depth] = counters.get(depth, starts[depth] - 1) + 1
        for deeper in [at for at in counters if at > depth]:
            del counters[deeper]

        def shown(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            is_legal = property_value(levels[depth], "isLgl") is not None or at not in levels
            style = "1" if is_legal else _WORD_STYLES.get(property_value(levels[at], "numFmt") or "", "1")
            return numeral(counters.get(at, starts.get(at, 1)), style)

        return re.sub(r"%(\d)", shown, property_value(levels[depth], "lvlText") or "")
