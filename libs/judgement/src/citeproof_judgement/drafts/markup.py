"""The sentences of a draft that assert something, without their markup."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_contracts.values import without_controls
from citeproof_judgement.drafts.rows import row_as_sentences
from citeproof_judgement.facts.assertions import assertions_of
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.statements import read_statement
from citeproof_text import quotes_in
from citeproof_text.language import is_english
from citeproof_text.layout import is_row
from citeproof_text.tables import row_of
from citeproof_text.verbs import AUXILIARIES, PREPOSITIONS, first_verb, is_past

# What a reader does not take for the draft's own prose. It is blanked, so that offsets stay true.
_APPARATUS = re.compile(
    r"\A\ufeff?---\r?\n.*?^(?:---|\.\.\.)\s*$"
    r"|^[ \t]*(?P<fence>```|~~~).*?(?:^[ \t]*(?P=fence)|\Z)"
    r"|<!--.*?(?:-->|\Z)"
    r"|^[#* \t]*(?i:references|sources|bibliography|footnotes|works cited)[*: \t\r]*$.*?(?=^#|\Z)"
    # A footnote is checked, unless it is a link or a reference to a publication.
    r"|^[ \t]*(?:\[\^?[^\]\n]{1,40}\]:|\[\d{1,3}\] )"
    r"(?:(?=[^\n]*(?:://|www\.|\bdoi\b|\bet al\b|[(,.] ?\d{4}[a-z]?[).;:]|\bpp?\. ?\d|[Ii]bid|\bSee ))[^\n]*)?"
    r"|^[*| \t]*(?i:to|from|cc|date|re|subject|author|prepared (?:by|for))\**:[^\n]{0,120}$"
    r"|^[^\n]{1,200}\n(?:=+|-{3,})[ \t\r]*$",
    re.MULTILINE | re.DOTALL,
)
_HEADING = re.compile(r"^[ \t\ufeff]*(?:#{1,6}[ \t][^\n]*|\*\*[^*\n]*[^*.\n]\*\*[ \t\r]*$)", re.MULTILINE)
_LONE_LINE = re.compile(r"(?:\A|(?<=\n\n)|(?<=\n\r\n))[A-Z][^\d\n.!]{2,80}(?=\r?\n[ \t\r]*\n)")
_UNDERLINED = re.compile(r"^[^\n]{1,200}\n(?:=+|-{3,})[ \t\r]*$", re.MULTILINE)
_LIST_OPENING = re.compile(r"^[A-Z][^\n.]{2,200}:[ \t\r]*$(?=\s+(?:[-*•]|\d+[.)]) )", re.MULTILINE)
_CAPTION = re.compile(r"[*_]*(?:(?:Table|Figure|Fig\.|Exhibit|Chart) \w{1,4}[.:]|Sources?:)")
_QUESTION_WORD = re.compile(r"(?:what|where|why|how|who|when)\b", re.IGNORECASE)
_LOWEST_LEVEL = 7
_TARGET = r"\((?:[^()\s]|\([^()\s]*\))*(?: \"[^\"\n]*\")?\)"
_CITATION = re.compile(
    rf"!\[[^\]\n]{{0,300}}\]{_TARGET}|\(\[[^\]\n]{{0,300}}\]{_TARGET}\)|\[\[?\d{{1,3}}\]?\]{_TARGET}"
    r"|\[\^[^\]\s]{1,40}\]|\[\d{1,3}(?:[,;–-] ?\d{1,3})*\]|[(<]https?://[^\s>)]+[>)]|https?://\S*[^\s.,;)]"
)
_LINK = re.compile(rf"\[([^\]\n]{{1,300}})\](?:{_TARGET}|\[[^\]\n]{{0,40}}\])")
# A link must be read whole, or its address would go as a citation and leave its words in brackets.
_CITATION_OR_LINK = re.compile(rf"{_CITATION.pattern}|\[([^\]\n]{{1,300}})\]{_TARGET}")
_EMPHASIS = re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|\b_{1,2}|_{1,2}\b|`|</?[a-z]{1,10}\s*/?>")
_RAISED = re.compile(r"(?<=\w)<sup>(-?\d{1,3})</sup>")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ENTITY = re.compile(r"&#?\w{2,8};")
_NO_ASSERTION = re.compile(
    r".*[?？؟][\"”’)]?$|\D*:$|(?:I|We) (?:think|feel|hope|love|like|recommend|suggest)\b\D*$"
    r"|(?:In my (?:view|opinion)|Let['’]s|Let us|Please|Thanks?|Dear|Hello|Hi|Imagine|Consider|See|Read on|Click"
    r"|(?:Kind|Best) regards|Sincerely|TODO)\b\D*$"
)
_FEWEST_WORDS = 3
_UNSPACED_LETTERS = 6


class Assertion(NamedTuple):
    start: int
    end: int
    text: str


class DraftHeading(NamedTuple):
    start: int
    end: int
    text: str
    level: int


def assertions_in(draft: str) -> Iterator[Assertion]:
    """Yield the sentences, table rows and headings that assert something.

    In doubt a sentence is checked, since one that is skipped looks as if it had passed.
    """
    found = [Assertion(*heading[:3]) for heading in headings_in(draft) if _heading_asserts(heading)]
    prose = _LONE_LINE.sub(_blank_if_title, _HEADING.sub(_blank, _APPARATUS.sub(_blank, draft)))
    for quote in quotes_in(Document(id="", sha256="", text=_CITATION.sub(_blank, prose))):
        # A row says nothing without its header.
        text = plain(row_as_sentences(quote) if row_of(quote) else draft[quote.start : quote.end])
        is_label = not any(map(str.isdigit, quote.quote)) if is_row(quote.quote) else _is_label(draft, prose, quote)
        if _asserts(text) and not is_label:
            found.append(Assertion(quote.start, quote.end, text))
    return iter(sorted(found))


def _is_label(draft: str, prose: str, quote: Quote) -> bool:
    """Return whether the quote is part of a caption, a page footer or the like: a line with no verb and no figure."""
    start, end = prose.rfind("\n", 0, quote.start) + 1, prose.find("\n", quote.end)
    line = prose[start : end if end >= 0 else None].strip()
    caption = _CAPTION.match(line)
    words = plain(line[caption.end() if caption else 0 :])
    is_footnote = draft.startswith("[", start)
    stands_alone = (is_footnote or (line == quote.quote and not line.endswith((".", "!")))) and is_english(words)
    return bool(caption or stands_alone) and not (first_verb(words.split()) or read_sentence(words).figures)


def headings_in(draft: str) -> list[DraftHeading]:
    """Return the headings, and as the lowest level the lines that introduce a list, in the draft's order."""
    prose = _APPARATUS.sub(lambda found: found[0] if _UNDERLINED.fullmatch(found[0]) else _blank(found), draft)
    titles = (line for line in _LONE_LINE.finditer(prose) if not first_verb(line[0].split()))
    headings = {}
    for found in (*titles, *_LIST_OPENING.finditer(prose), *_UNDERLINED.finditer(prose), *_HEADING.finditer(prose)):
        line = found[0].partition("\n")[0].rstrip()
        words = line.lstrip("# \t\ufeff")
        level = line.count("#", 0, len(line) - len(words)) or _LOWEST_LEVEL + line.endswith(":")
        start = found.start() + len(line) - len(words)
        headings[found.start()] = DraftHeading(start, start + len(words), plain(words), level)
    return sorted(headings.values())


def _heading_asserts(heading: DraftHeading) -> bool:
    """A heading asserts something if it has a figure, or a verb that is not a participle."""
    if heading.level > _LOWEST_LEVEL or not _asserts(heading.text):
        return False
    if any(not figure.quantity.spelled and figure.quantity.start for figure in read_sentence(heading.text).figures):
        return True
    words = heading.text.lower().split()
    verb = first_verb(words)
    if verb is None or _QUESTION_WORD.match(heading.text):
        return False
    following = words[verb + 1] if verb + 1 < len(words) else ""
    return (
        words[verb] in AUXILIARIES
        or bool(is_past(words[verb]) and assertions_of(read_statement(heading.text)))
        or (following not in ("", *PREPOSITIONS) and not following[0].isdigit() and words[verb] != "ended")
    )


def plain(markup: str) -> str:
    raised = _RAISED.sub(lambda found: found[1].translate(_SUPERSCRIPTS), markup)
    uncited = _CITATION.sub("", _CITATION_OR_LINK.sub(r"\1", raised))
    words = _EMPHASIS.sub("", _LINK.sub(r"\1", uncited))
    words = without_controls(_ENTITY.sub(lambda found: html.unescape(found[0]), words))
    words = unicodedata.normalize("NFC", words)
    return re.sub(r" (?=[.,;](?: |$))", "", " ".join(words.split()))


def _blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", found[0])


def _blank_if_title(line: re.Match[str]) -> str:
    """Plain text has no mark for a heading but that it stands alone, with no stop, figure or verb."""
    return line[0] if first_verb(line[0].split()) else _blank(line)


def _asserts(text: str) -> bool:
    unspaced = sum(character.isalpha() and ord(character) > 0x0E00 for character in text) >= _UNSPACED_LETTERS
    enough = unspaced or len(text.split()) >= _FEWEST_WORDS - text.endswith(".")
    return enough and not _NO_ASSERTION.match(text)
