"""Split text in any language into sentences, with exact offsets."""

import re
from collections.abc import Iterator

import sentencex

from citeproof_text.language import ENGLISH, language_of
from citeproof_text.layout import LineShape, Span, blocks_in
from citeproof_text.thresholds import LONGEST_SENTENCE

# Each line-end character becomes one space, so that offsets do not change.
_LINE_ENDS_TO_SPACES = str.maketrans("\n\r\f\u2028\u2029", "     ")
_GERMAN_MONTHS = "Januar|Jänner|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember|Jahrhundert"
# Prose with one of these in every so many characters is English. That saves identifying its language.
_ENGLISH_WORD = re.compile(r" (?:the|and|with|that|from|were) ")
_CHARACTERS_AN_ENGLISH_WORD = 250

# The splitter wrongly splits after these abbreviations and ordinals. A short text may be taken for English, so they
# count in every language.
_FALSE_SENTENCE_END = re.compile(
    r"(?:\b(?:Mrd|Mio|Tsd|Mill|bzw|ca|Nr|vgl|inkl|Sra?|approx|(?<!['’])[Ee]st|vs|млн|млрд|тыс|ул|им|[A-ZА-Я]\.[A-ZА-Я])"
    r"\. (?=\S)(?!(?:The|It|This|That|These|They|He|She|We|In|But|An?|Der|Die|Das|Many|However)\b)"
    r"|\b(?:[^\W\d]{1,2}|Inc|Ltd|Corp|etc|spp?|руб|долл)\. (?=[a-zа-яäöüé]+\b)"
    rf"|\b(?:[Aa]m|[Vv]om|[Zz]um|[Ii]m|de[mnrs]|bis|[Ss]eit|[Aa]b) \d\d?\. (?=(?:{_GERMAN_MONTHS})))"
)
# Outside English, its lists of abbreviations have gaps. These shapes fill them: a dotted abbreviation ("bl.a."), a
# short one before a figure ("pag. 4"), and an ordinal after a German article ("der 2. Bundesliga").
_FOREIGN_ABBREVIATION = re.compile(
    r"\b[^\W\d]{1,2}\.[^\W\d]{1,2}\. |\b[^\W\d]{1,3}\. (?=\d{1,3}\b)"
    r"|\b(?i:de[mnrs]|die|das|am|im|vom|zu[mr]|beim) \d\d?\. "
)
# It takes a German sentence that opens with a figure for more of the one before. "…str. 12" is an address.
_STOP_BEFORE_FIGURE = re.compile(r"(?<=[a-zäöüß]{5})(?<!str)\. (?=\d)")
_INITIAL = re.compile(r"(?<![^\s(-])\w\. ?\Z")
# It also misses a stop after some whole words, a place or a figure in brackets, and before a heading in capitals.
_PLAIN_SENTENCE_END = re.compile(
    r"(?<=[A-Za-z][a-z]{4})\. (?=(?:The|It|This|That|These|They|He|She|We|In|But|Under|An?) [a-z\d]|[A-Z]{6,} [A-Z\d])"
    r"|(?<=, [A-Z]\.[A-Z])\. (?=[A-Z][a-z]+ (?:was|were|rose|fell|grew|[a-z]+ed)\b)"
    r"|(?<=\d\))\. (?=[A-Z][a-z]+ [a-zA-Z]{2}|[A-Z]{6,} [A-Z\d])"
)
_CITED_STOP = re.compile(r"([.!?])((?:\[\d{1,3}\])+)(?= )")
# Where to split an overlong sentence, best first.
_CUTS = tuple(re.compile(cut) for cut in (r"[.!?][\"”’)]?\s|[。！？]", r"[;:]\s|；", r",\s|[，、]", r"\s"))


def sentence_spans(text: str) -> list[Span]:
    """Return the start and end of each sentence, heading and table row, without list markers and margins."""
    return [span for _, span in shaped_spans(text, 0, len(text))]


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def shaped_spans(text: str, start: int, end: int) -> Iterator[tuple[LineShape, Span]]:
    """Yield the line shape and span of each sentence, heading and table row in `text[start:end]`."""
    for shape, (first, last) in blocks_in(text, start, end):
        if shape is LineShape.ROW and last - first <= 4 * LONGEST_SENTENCE:
            yield shape, (first, last)
            continue
        prose = text[first:last].translate(_LINE_ENDS_TO_SPACES)
        for sentence in _split(prose):
            for left, right in _split_overlong(prose, *sentence):
                piece = prose[left:right]
                if any(map(str.isalnum, piece)):
                    margin = len(piece) - len(piece.lstrip())
                    span = (first + left + margin, first + left + len(piece.rstrip()))
                    yield (LineShape.PROSE if shape is LineShape.ROW else shape), span


def _split(prose: str) -> Iterator[Span]:
    language = _language_for_splitting(prose)
    false_stops = {stop.end() for stop in _FALSE_SENTENCE_END.finditer(prose)}
    start = 0
    # The splitter misses a stop that has a reference after it, as in "its founder.[16] Since", so the two swap places.
    prose = _CITED_STOP.sub(r"\2\1", prose)
    ends = {boundary["end_index"] for boundary in sentencex.get_sentence_boundaries(language, prose)}
    if language == "de":
        ends.update(stop.end() for stop in _STOP_BEFORE_FIGURE.finditer(prose))
    if language != ENGLISH:
        false_stops.update(stop.end() for stop in _FOREIGN_ABBREVIATION.finditer(prose))
        false_stops.update(end for end in ends if _goes_on_after(prose, end))
    plain = {stop.end() for stop in _PLAIN_SENTENCE_END.finditer(prose)}
    for end in sorted(ends | plain):
        inside_word = prose[end - 1 : end] == "." and prose[end : end + 1].isalnum() and prose[end - 2].isupper()
        if end in plain or (end not in false_stops and not inside_word):
            yield start, end
            start = end
    yield start, len(prose)


def _language_for_splitting(prose: str) -> str:
    """Return the language of one block, so that it is split alike whatever is read around it."""
    has_no_inner_stop = ". " not in prose and "; " not in prose
    if has_no_inner_stop or len(_ENGLISH_WORD.findall(prose)) * _CHARACTERS_AN_ENGLISH_WORD >= len(prose):
        return ENGLISH
    return language_of(prose)


def _goes_on_after(prose: str, end: int) -> bool:
    """Return whether the stop before `end` follows an initial, or comes before a comma or a word in lower case."""
    before, following = prose[max(0, end - 4) : end], prose[end : end + 1]
    initial = _INITIAL.search(before)
    return bool(initial and initial[0].isupper()) or following == "," or (before[-2:] == ". " and following.islower())


def _split_overlong(prose: str, start: int, end: int) -> Iterator[Span]:
    """Split a span that is longer than `LONGEST_SENTENCE` at the best available punctuation."""
    while end - start > LONGEST_SENTENCE:
        reach = (start + LONGEST_SENTENCE // 4, start + LONGEST_SENTENCE)
        ends = ([found.end() for found in cut.finditer(prose, *reach)] for cut in _CUTS)
        middle = next(filter(None, ends), [reach[1]])[-1]
        yield start, middle
        start = middle
    yield start, end
