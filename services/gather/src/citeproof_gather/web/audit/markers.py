"""Finds the citation markers in a report's prose: their URLs, and which of their words belong to the sentence."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from citeproof_gather.web.audit.references import SUPERSCRIPTS, References
from citeproof_gather.web.audit.syntax import LABEL, TARGET, URL, target_of

Span = tuple[int, int]

_NUMBERS = r"\^?\d{1,3}(?:\s?[,;–-]\s?\^?\d{1,3})*"
_FLATTENED = r"(?:(?<=[\w%)*”\"][.!?])|(?<=[.!?][”\"]))"
_OPENS_A_NUMBER = re.compile(r"(?:\d|\b(?i:no|nr|fig|vol|pp?|art|ch|v|rs))\.\Z")
_YEAR_AND_STOP = re.compile(r"(?<![\d.,$€£])(?:19|20)\d\d\.\Z")
_LONGEST_RANGE = 20
# Link text that is only a marker, and not part of its sentence: a number, a domain, "source".
_MARKER_WORDS = re.compile(
    r"[\W\d_]{0,7}(?<!\d{4})|(?:https?://)?[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:[/:]\S*)?(?: ?\+\d+)?|https?://\S+"
    r"|oai_citation.*|\W*(?i:source|link|ref|reference|citation|cite|here|read more)\W*\d*\W*"
)
_SOURCE_WORD = r"(?i:sources?|see(?: also)?|via|from|refs?\.?|cf\.|e\.g\.,?|per|available at|quelle)"
_OPENING = re.compile(rf"[ \t]*[*_]*[(\[（][*_]*(?:{_SOURCE_WORD}[*_:]*\s*)?\Z")
_CLOSING = re.compile(r"(?:,? (?:\d{4}|n\.d\.))?[*_ ]*[)\]）][*_]*")
_CAPTION = re.compile(
    r"(?:^|(?<=[.!?]))[ \t>*_—–-]*(?i:(?:sources?|quelle)[*_]*:|see(?: also)?:?)[*_ ]*\Z", re.MULTILINE
)
_BETWEEN = re.compile(r"[ ,;·]*(?:(?:and|&) )?")
_AFTER_STOP = re.compile(r"[.!?。][\"”’)*_]*[ \t]*\Z")
_LINE_END = re.compile(r"[ \t|]*(?:[\r\n]|\Z)")
_AFTER_FIGURE = re.compile(r"[\d%] \Z")
_THE_PAGE = re.compile(
    r"(?i:an?|this|one) (?:[a-z\d-]+ ){0,2}(?:article|report|page|post|piece|source|story|analysis|study|survey)"
)
_ATTRIBUTION = re.compile(r"\b(?i:according to|as reported (?:by|in|on)|per) (?:the )?\Z")
_LOOKBEHIND = 40


@dataclass(frozen=True)
class Marker:
    """A citation in the prose. `words` is the span that stays in the sentence. `unresolved` are labels with no URL."""

    start: int
    end: int
    urls: tuple[str, ...] = ()
    unresolved: tuple[str, ...] = ()
    words: Span | None = None


def _link(match: re.Match[str], references: References) -> Marker:
    url = target_of(match[2])
    if url is None and match[2].startswith("(#") and _MARKER_WORDS.fullmatch(match[1]):
        return _labelled(match, [match[1]], references)
    return Marker(*match.span(), (url,) if url else (), words=match.span(1))


def _anchor(match: re.Match[str], references: References) -> Marker:
    return Marker(*match.span(), tuple(filter(None, [target_of(match[1])])), words=match.span(2))


def _address(match: re.Match[str], references: References) -> Marker:
    return Marker(*match.span(), tuple(filter(None, [target_of(match[0])])))


def _numbers(match: re.Match[str], references: References) -> Marker:
    labels: list[int] = []
    for part in re.split("[,;]", match[1].translate(SUPERSCRIPTS)):
        first, *last = map(int, re.findall(r"\d+", part))
        labels += range(first, last[-1] + 1) if last and 0 < last[-1] - first < _LONGEST_RANGE else [first, *last]
    return _labelled(match, list(map(str, labels)), references)


def _superscript(match: re.Match[str], references: References) -> Marker | None:
    """Parse a superscript number. It may be an exponent, so it counts only if a source has that number."""
    marker = _numbers(match, references)
    return marker if marker.urls else None


def _flattened(match: re.Match[str], references: References) -> Marker | None:
    """Parse a superscript that was pasted as plain text: "rose in 2024.1 The…". A decimal looks the same."""
    lead = references.prose[max(0, match.start() - _LOOKBEHIND) : match.start()]
    return None if _OPENS_A_NUMBER.search(lead) and not _YEAR_AND_STOP.search(lead) else _bare_number(match, references)


def _bare_number(match: re.Match[str], references: References) -> Marker | None:
    """Parse a bare number. It counts only if the report has no bracketed markers and a source has that number."""
    return None if references.has_markers else _superscript(match, references)


def _footnote(match: re.Match[str], references: References) -> Marker:
    return _labelled(match, [match[1]], references)


def _reference(match: re.Match[str], references: References) -> Marker | None:
    urls = references.lookup(match[2] or match[1], match.start())
    return Marker(*match.span(), urls, words=match.span(1)) if urls else None


def _author(match: re.Match[str], references: References) -> Marker | None:
    cited = re.findall(r"([A-Z][\w&'’-]+)[^;]*?(\d{4})", match[1])
    urls = tuple(url for name, year in cited for url in references.by_author(name, year))
    return Marker(*match.span(), urls) if urls else None


def _lost_link(match: re.Match[str], references: References) -> Marker:
    return Marker(*match.span(), unresolved=("a marker whose link was lost in copying",))


def _labelled(match: re.Match[str], labels: list[str], references: References) -> Marker:
    found = {label: references.lookup(label, match.start()) for label in labels}
    urls = tuple(url for urls in found.values() for url in urls or ())
    return Marker(*match.span(), urls, tuple(f"[{label}]" for label, urls in found.items() if not urls))


# At each position, the first form that parses wins.
_FORMS: tuple[tuple[re.Pattern[str], Callable[[re.Match[str], References], Marker | None]], ...] = tuple(
    (re.compile(pattern), read)
    for pattern, read in (
        (rf"\[({LABEL})\]({TARGET})", _link),
        (r"""<a\s[^<>]*?href=["']([^"'<>]*)["'][^<>]*>([^\n]{0,500}?)</a>""", _anchor),
        (rf"<{URL}>|{URL}", _address),
        (rf"\[\[({_NUMBERS})\]\]", _numbers),
        (rf"\\?[\[【]({_NUMBERS})\\?[\]】]", _numbers),
        (rf"<sup>\[?({_NUMBERS})\]?</sup>", _superscript),
        (r"\[(?:\^|web:)([^\s\[\]]{1,100})\]", _footnote),
        (rf"\[({LABEL})\](?:\[([^\[\]\n^]{{0,200}})\])?", _reference),
        (r"(?:(?<=[.,;:%”\")])|(?<=[^\W\d]{3}))([⁰¹²³⁴-⁹]{1,3}(?:,[⁰¹²³⁴-⁹]{1,3})*)", _superscript),
        (rf"{_FLATTENED}(\d{{1,3}}(?:, ?\d{{1,3}})*)(?=[ \t]*(?:[\r\n|]|\Z)| [*_“\"]*[A-Z])", _flattened),
        (rf"\(({_NUMBERS})\)(?=[.,;]|[ \t]*(?:[\r\n|]|\Z))", _bare_number),
        (r"\(([A-Z][^()\[\]\n]{1,200}\d{4}[a-z]?)\)", _author),
        (r"【[^【】\n]{0,80}†[^【】\n]{0,80}】|\ue200[^\ue201\n]{0,300}\ue201|cite(?:turn\d+[a-z]+\d+)+", _lost_link),
        (r":contentReference\[oaicite:\d+\]\{index=\d+\}", _lost_link),
    )
)
_MAY_START = re.compile(rf"{_FLATTENED}\d|[\[<(【\ue200⁰¹²³⁴-⁹]|\\\[|(?i:https?://)|citeturn|:contentReference")


def markers_in(references: References) -> list[Marker]:
    prose = references.prose
    runs: list[list[Marker]] = []
    for marker in _scan_markers(references):
        if runs and _BETWEEN.fullmatch(prose, runs[-1][-1].end, marker.start):
            runs[-1].append(marker)
        else:
            runs.append([marker])
    return [marker for run in runs for marker in _merge_run(run, prose)]


def _scan_markers(references: References) -> Iterator[Marker]:
    offset = 0
    while start := _MAY_START.search(references.prose, offset):
        read = (r(m, references) for form, r in _FORMS if (m := form.match(references.prose, start.start())))
        marker = next(filter(None, read), None)
        offset = marker.end if marker else start.start() + 1
        if marker:
            yield marker


def _merge_run(run: list[Marker], prose: str) -> list[Marker]:
    """Merge adjacent citations that are not part of their sentence into one, with their brackets and caption."""
    start, end = run[0].start, run[-1].end
    urls, unresolved = (u for m in run for u in m.urls), (label for m in run for label in m.unresolved)
    whole = Marker(start, end, tuple(urls), tuple(unresolved))
    if not (whole.urls or whole.unresolved):
        return run

    def before(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(prose, max(0, start - _LOOKBEHIND), start)

    if (opening := before(_OPENING)) and (closing := _CLOSING.match(prose, end)):
        return [replace(whole, start=opening.start(), end=closing.end())]
    if caption := before(_CAPTION):
        return [replace(whole, start=caption.start(), end=end + prose.startswith(".", end))]
    words = [prose[slice(*marker.words)] if marker.words else "" for marker in run]
    if (attribution := before(_ATTRIBUTION)) and all(map(_names_its_site, words, run)):
        return [replace(whole, start=attribution.start(), end=end + 2 * prose.startswith(", ", end))]
    trailing = before(_AFTER_STOP) and _LINE_END.match(prose, end) and not words[-1].endswith(".")
    tacked_on = before(_AFTER_FIGURE) and prose.startswith(".", end) and all(map(_names_its_site, words, run))
    if trailing or tacked_on or all(map(_MARKER_WORDS.fullmatch, words)):
        return [whole]
    return [replace(m, words=None) if _MARKER_WORDS.fullmatch(w) else m for m, w in zip(run, words, strict=True)]


def _names_its_site(words: str, marker: Marker) -> bool:
    """Return whether the link text only names the cited page, so that "according to" adds no claim."""
    name = re.sub(r"\W", "", words.casefold()).removeprefix("the")
    return bool(_MARKER_WORDS.fullmatch(words) or _THE_PAGE.fullmatch(words)) or any(
        name in url.split("/")[2].replace("-", "") for url in marker.urls
    )
