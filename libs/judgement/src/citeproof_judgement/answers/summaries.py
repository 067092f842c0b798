"""Answer a request for a summary or a list with sentences from all over the section that is about its topic."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from citeproof_contracts.documents import Document
from citeproof_contracts.evidence import Quote
from citeproof_judgement.answers.antecedents import antecedent_end, introduces_list, is_fragment
from citeproof_judgement.answers.boilerplate import is_boilerplate
from citeproof_judgement.answers.names import names_in
from citeproof_judgement.answers.questions import period_phrases
from citeproof_judgement.answers.subjects import QuestionSubject, filer_names, is_about
from citeproof_text import quotes_in
from citeproof_text.outline import headings_of
from citeproof_text.profile import profile_of
from citeproof_text.terms import terms_of

_REQUEST_TERMS = terms_of(
    "please briefly summarize summarise summary list outline describe name give write provide overview main key "
    "principal major biggest top primary chief most important significant face faces facing identify cite mention "
    "compare contrast differ company firm document report paper filing article study file points say says according"
)
_SUMMARY_HEADING = re.compile(r"[\d. ]*(?:abstract|(?:executive )?summary|overview|(?:\w+ )?highlights)", re.IGNORECASE)
_NUMBERING = re.compile(r"^(?:(?:item|part|note|section|chapter) )?[\dIVX]+[A-C]?(?:\.\d+)*\b\W*", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[*†‡]+\w|[¹²³⁴-⁹]|\(\d\) ")
_SENTENCE_END = re.compile(r"[.!][\"”’)]?$")
# "Competitors" and "Competition" have different stems, but share this many letters.
_SHARED_LETTERS = 6
_MIN_WORDS = 6
_MAX_POINT_CHARACTERS = 450
_MAX_SECTION_CHARACTERS = 150_000
_SHORT_DOCUMENT = 30_000
_MAX_SECTIONS = 8
_NEAR_REPEAT = 0.5


class _Section(NamedTuple):
    document: Document
    start: int
    end: int


def summary_points(question: str, documents: Sequence[Document], most: int) -> list[Quote]:
    """Return up to `most` sentences, or none if no heading names the topic. `documents` are best first.

    If the question names several companies, their points take turns.
    """
    subject = QuestionSubject.of(question)
    owners = [filer_names(each)[0][0] if subject.owns(each) else "" for each in documents]
    known = {term for each in documents for term in _own_terms(question, each)}
    topic = _prefixes(terms_of(question) - known - _REQUEST_TERMS)
    share = max(1, most // len(set(owners) - {""} or {""}))
    points: dict[str, list[Quote]] = {}
    for owner, document in zip(owners, documents, strict=True):
        if not points.get(owner):
            points[owner] = _points_in(question, _sections_on(topic, document), share)
    return [point for turn in zip_longest(*points.values()) for point in turn if point][:most]


def _points_in(question: str, sections: Sequence[_Section], most: int) -> list[Quote]:
    statements = max((_statements(question, section) for section in sections), key=len, default=[])
    if question.casefold().startswith("who"):
        return _naming_most(statements, most)
    return _spread(_leading(statements, most), most) if statements else []


def _prefixes(terms: Iterable[str]) -> set[str]:
    return {term[:_SHARED_LETTERS] for term in terms}


def _own_terms(question: str, document: Document) -> set[str]:
    """Return the terms by which the question names the document, its company or its period."""
    profile = profile_of(document)
    known = terms_of(" ".join((profile.entity, *profile.aliases, *period_phrases(question))))
    known |= terms_of(" ".join(name for name in names_in(question) if is_about(document, name)))
    return (known | terms_of(f"{document.title} {document.external_id}")) & terms_of(
        " ".join((*names_in(question), *period_phrases(question)))
    )


def _sections_on(topic: set[str], document: Document) -> list[_Section]:
    """Return the sections whose headings have the whole topic and fewest other words.

    With no topic, or one that a short document has in its title, that is the document's own summary, or else all of it.
    """
    headings, length = headings_of(document), len(document.text)
    if topic <= _prefixes(terms_of(document.title)) and length <= _SHORT_DOCUMENT:
        topic = set()
    found: list[tuple[int, _Section]] = []
    for place, heading in enumerate(headings):
        terms = _prefixes(terms_of(_NUMBERING.sub("", heading.text)))
        if (topic <= terms and len(terms) <= 2 * len(topic) + 1) if topic else _SUMMARY_HEADING.fullmatch(heading.text):
            end = next((each.start for each in headings[place + 1 :] if each.level <= heading.level), length)
            found.append((len(terms), _Section(document, heading.end, min(end, heading.end + _MAX_SECTION_CHARACTERS))))
    if not topic:
        return [section for _, section in found[:1]] or [_Section(document, 0, min(length, _MAX_SECTION_CHARACTERS))]
    fewest = min((size for size, _ in found), default=0)
    return [section for size, section in found if size <= fewest + 1][:_MAX_SECTIONS]


def _statements(question: str, section: _Section) -> list[Quote]:
    """Return the section's sentences and list items that make sense alone."""
    return [
        quote
        for quote in quotes_in(section.document, section.start, section.end)
        if quote.start >= section.start
        and not (quote.context.table or is_fragment(quote) or introduces_list(quote) or is_boilerplate(quote, question))
        and (_is_item(quote) or (len(quote.quote.split()) >= _MIN_WORDS and _SENTENCE_END.search(quote.quote)))
        and not _FOOTNOTE.match(quote.quote)
        and (_is_item(quote) or antecedent_end(quote) is None)
    ]


def _is_item(quote: Quote) -> bool:
    return re.search(r"(?:^|\n)[ \t]*(?:[-*•◦▪●]|\d{1,2}[.)])[ \t]*\Z", quote.context.before[-12:]) is not None


def _leading(statements: Sequence[Quote], most: int) -> Sequence[Quote]:
    """Return the sentences that state a point: those that stand alone over a paragraph, or else those that open one."""
    brief = [each for each in statements if len(each.quote) <= _MAX_POINT_CHARACTERS] or statements
    opening = [each for each in brief if each.context.before.rstrip(" ").endswith("\n") or not each.context.before]
    alone = [each for each in opening if each.context.after.lstrip(" \r").startswith("\n")]
    items = [each for each in brief if _is_item(each) or each in opening]
    return next((group for group in (alone, opening, items) if len(group) >= most), brief)


def _spread(statements: Sequence[Quote], most: int) -> list[Quote]:
    """Divide the sentences into `most` runs, and take from each the one that is most typical of it and no repeat."""
    terms = {quote: terms_of(quote.quote) for quote in statements}
    everywhere = Counter(term for each in terms.values() for term in each)
    chosen: list[Quote] = []
    for run in _runs(statements, most):
        here = Counter(term for quote in run for term in terms[quote])
        weights = {term: count * math.log(1 + len(statements) / everywhere[term]) for term, count in here.items()}
        fresh = [quote for quote in run if not any(_overlap(terms[quote], terms[o]) > _NEAR_REPEAT for o in chosen)]
        # Writers put the main point first, so an earlier sentence is preferred.
        typical = {
            quote: sum(weights[term] for term in terms[quote]) / (len(terms[quote]) + 5) / (1 + place / 4)
            for place, quote in enumerate(fresh)
        }
        chosen += sorted(fresh, key=lambda quote: -typical[quote])[:1]
    return chosen


def _runs(statements: Sequence[Quote], count: int) -> Iterator[Sequence[Quote]]:
    bounds = sorted({len(statements) * part // count for part in range(count + 1)})
    return (statements[start:end] for start, end in pairwise(bounds))


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(1, len(one | other))


def _naming_most(statements: Sequence[Quote], most: int) -> list[Quote]:
    """ "Who" asks for names, so the sentences with most of them come first."""
    return sorted(statements, key=lambda quote: -len(names_in(quote.quote)))[:most]
