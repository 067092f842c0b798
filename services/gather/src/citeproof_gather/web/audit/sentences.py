"""Each sentence of a report, with the pages that it cites."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from citeproof_gather.web.audit.markers import Marker, markers_in
from citeproof_gather.web.audit.references import references_in
from citeproof_gather.web.audit.syntax import LABEL, TARGET
from citeproof_judgement.drafts.markup import Assertion, assertions_in
from citeproof_judgement.sources import canonical_url

# Links that a reader never sees as citations.
_HIDDEN = re.compile(
    r"^[ \t]*(```|~~~)(?s:.*?)(?:^[ \t]*\1|\Z)|<!--(?s:.*?)(?:-->|\Z)"
    rf"|<span[^<>]*display: ?none[^<>]*>.*?(?:</span>|$)|<img\s[^<>]*>|!\[{LABEL}\]{TARGET}",
    re.MULTILINE,
)
_NO_WORDS = re.compile(r"[\W_]*")
_SAME_LINE = re.compile(r"[^\w\r\n]*")
_SAME_PARAGRAPH = re.compile(r"[^\r\n]*(?:\r?\n[ \t>]*)?")


@dataclass(frozen=True)
class CitedSentence:
    """A sentence and its citations. `text` has no markers. `unresolved` are the markers with no URL."""

    text: str
    start: int
    end: int
    urls: tuple[str, ...] = ()
    unresolved: tuple[str, ...] = ()


def cited_sentences(report: str) -> list[CitedSentence]:
    """Return the report's sentences with their citations.

    A sentence with no citation takes the next one in its paragraph, or failing that the paragraph's last.
    """
    references = references_in(_HIDDEN.sub(lambda unseen: re.sub(r"[^\r\n]", " ", unseen[0]), report))
    markers = markers_in(references)
    offsets = _offsets_without(markers, len(report))
    bare = "".join(map(references.prose.__getitem__, offsets))
    assertions = list(assertions_in(bare))
    own = _markers_by_sentence(markers, [bisect_left(offsets, marker.start) for marker in markers], assertions, bare)
    sentences = []
    for paragraph in _paragraphs(assertions, bare):
        citing = [index for index in paragraph if own[index]]
        for index in paragraph:
            cited = own[citing[min(bisect_left(citing, index), len(citing) - 1)]] if citing else []
            start, end, text = assertions[index]
            span = _span_with_links(offsets[start], offsets[end - 1] + 1, own[index])
            unresolved = dict.fromkeys(chain.from_iterable(marker.unresolved for marker in cited))
            sentences.append(CitedSentence(text, *span, _pages(cited), tuple(unresolved)))
    return sentences


def _offsets_without(markers: Iterable[Marker], length: int) -> list[int]:
    """The offsets of what is left when the markers are cut out."""
    kept: list[int] = []
    offset = 0
    for marker in markers:
        kept += [*range(offset, marker.start), *range(*marker.words or (0,))]
        offset = max(offset, marker.end)
    return [*kept, *range(offset, length)]


def _markers_by_sentence(
    markers: Sequence[Marker], places: Sequence[int], assertions: Sequence[Assertion], bare: str
) -> list[list[Marker]]:
    """Group markers by sentence. One between two sentences goes to the first, unless it opens the second's line."""
    own: list[list[Marker]] = [[] for _ in assertions]
    starts = [assertion.start for assertion in assertions]
    for marker, place in zip(markers, places, strict=True):
        index = (bisect_right if marker.words else bisect_left)(starts, place) - 1
        end = min(place, assertions[index].end) if index >= 0 else None
        opens = index + 1 < len(starts) and _SAME_LINE.fullmatch(bare, place, starts[index + 1])
        if not (marker.urls or marker.unresolved):
            continue
        if end is not None and (_SAME_LINE if opens else _NO_WORDS).fullmatch(bare, end, place):
            own[index].append(marker)
        elif opens:
            own[index + 1].append(marker)
    return own


def _paragraphs(assertions: Sequence[Assertion], bare: str) -> list[list[int]]:
    """Group sentence indexes by paragraph. Each list item or table row is its own paragraph."""
    paragraphs: list[list[int]] = []
    for index, (start, _, _) in enumerate(assertions):
        if index and bare[start] != "|" and _SAME_PARAGRAPH.fullmatch(bare, assertions[index - 1].end, start):
            paragraphs[-1].append(index)
        else:
            paragraphs.append([index])
    return paragraphs


def _span_with_links(start: int, end: int, markers: Iterable[Marker]) -> tuple[int, int]:
    """Widen a sentence's span to include the whole of a link that it starts or ends with."""
    links = [marker for marker in markers if marker.words]
    return min([start, *(link.start for link in links)]), max([end, *(link.end for link in links)])


def _pages(markers: Iterable[Marker]) -> tuple[str, ...]:
    pages: dict[str, str] = {}
    for url in chain.from_iterable(marker.urls for marker in markers):
        pages.setdefault(canonical_url(url), url.partition("#")[0])
    return tuple(pages.values())
