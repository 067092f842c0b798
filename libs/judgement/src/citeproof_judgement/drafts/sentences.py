"""A draft's sentences, each with the scope that it takes from its headings and from the sentences before it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from citeproof_contracts.claims import Scope
from citeproof_judgement.drafts.markup import Assertion, DraftHeading, headings_in
from citeproof_judgement.facts.figure_periods import period_reported
from citeproof_judgement.facts.figures import read_sentence
from citeproof_judgement.facts.glossary import QUALIFIERS
from citeproof_judgement.facts.terms import NAME_WEIGHT, words_in
from citeproof_text.quantities.number_words import CARDINALS
from citeproof_text.verbs import is_verb
from citeproof_text.vocabulary import is_dictionary_word, normalize_word

_PRONOUN = re.compile(r"(?:It|Its|They|Their|The company(?:['’]s)?)\b(?!['’])")
_DUMMY_IT = re.compile(r"It (?:takes|took|is|was|has been|seems|appears)\b.*\b(?:that|whether|to)\b")
_NAME = re.compile(r"(?:[A-Z][\w&.-]*|\d+[A-Za-z]\w+)(?: (?:[A-Z][\w&.-]*|\d+\b|of|&)){0,4}")
_YEARS_APART = re.compile(
    r"(?<!about )(?<!some )(?<!nearly )(?<!than )(?<!from )(?<!-)\b(?:(?:a|(?P<count>[a-z]+)) years? "
    r"(?:later|(?P<back>earlier))(?! than)|(?:in )?the following year)\b",
    re.IGNORECASE,
)
_THE = re.compile(r"\b[Tt]he $")
_MAX_NAMES = 6


class ScopedSentence(NamedTuple):
    start: int
    end: int
    text: str
    scope: Scope


def with_scopes(draft: str, sentences: Iterable[Assertion]) -> Iterator[ScopedSentence]:
    """Yield each sentence with its scope. An opening "It" is replaced by its name, where that is clear."""
    pending = headings_in(draft)[::-1]
    path: list[DraftHeading] = []
    names: list[str] = []
    previous = period = subject = ""
    previous_end = 0
    for sentence in sentences:
        while pending and pending[-1].end <= sentence.start:
            heading = pending.pop()
            path = [*(above for above in path if above.level < heading.level), heading]
            names, previous, period, subject = [], "", "", ""
        gap = draft[previous_end : sentence.start]
        if re.search(r"\n\s*\n", gap) and not re.search(r"(?:[-*•]|\d[.)]) $", gap):
            previous = period = ""
        titles = [heading.text for heading in path]
        # Under a heading that names someone else, "It" may be either.
        others = [name for title in titles[-1:] for name in _names_in(title, titled=True)]
        text = _with_subject(sentence.text, subject if not others or any(subject in name for name in others) else "")
        text = _with_year(text, previous)
        scope = Scope(
            names=tuple(
                dict.fromkeys([*names, *(name for title in reversed(titles) for name in _names_in(title, titled=True))])
            )[:_MAX_NAMES],
            periods=tuple(filter(None, (period, *map(period_in, reversed(titles))))),
            topic="\n".join(titles),
            previous=previous,
        )
        yield ScopedSentence(sentence.start, sentence.end, text, scope)
        names = [*_names_in(text), *names][: _MAX_NAMES - 2]
        subject = _named_subject(text) or ("" if _names_in(text) else subject)
        previous, period, previous_end = text, period_in(text) or period, sentence.end


def scope_of_part(parts: Sequence[str], place: int, scope: Scope) -> Scope:
    """Return the scope of one part of a sentence, which also has the names and the period of the other parts."""
    others = [*parts[:place][::-1], *parts[place + 1 :]]
    periods = [period for part in others if (period := period_in(part))][:1]
    names = [name for part in parts[:place][::-1] for name in _names_in(part)]
    return scope.replace(
        names=tuple(dict.fromkeys([*names, *scope.names]))[:_MAX_NAMES],
        periods=(*periods, *scope.periods),
        previous=parts[place - 1] if place else scope.previous,
    )


def period_in(text: str) -> str:
    """Return the words of the period that a sentence or heading is about, and not of one that it compares with."""
    sentence = read_sentence(text)
    period = period_reported(sentence)
    is_of_no_figure = sentence.figures and not any(figure.period for figure in sentence.figures)
    if period is None or is_of_no_figure or not (period.year or period.quarter or period.months):
        return ""
    own = [each for each in sentence.periods if not each.back and each.year in (None, period.year)]
    # "The December 2022 sale" dates only the sale.
    own = [each for each in own if not (each.month and not each.months and _THE.search(text, 0, each.start))]
    return ", ".join(dict.fromkeys(text[each.start : each.end] for each in own))


def _names_in(text: str, *, titled: bool = False) -> list[str]:
    """A sentence's first word is a name if the dictionary lacks it, or if it is all of the subject."""
    dates = [(period.start, period.end) for period in read_sentence(text).periods]
    names = []
    for found in _NAME.finditer(text):
        words = words_in(found[0])
        if not words or any(start <= found.start() < end for start, end in dates) or words[0].term in QUALIFIERS:
            continue
        first = normalize_word(found[0].split()[0]).rstrip(".")
        is_owner = text[found.end() : found.end() + 2] in ("'s", "’s")
        if (
            found.start()
            or is_owner
            or any(word.weight >= NAME_WEIGHT for word in words)
            or not is_dictionary_word(first)
            or (titled and found[0] == text)
        ):
            names.append(found[0].removeprefix("The ").removesuffix(" of").rstrip("."))
    return names


def _named_subject(text: str) -> str:
    """Return the name that opens the sentence, if it is the subject or owns the subject."""
    names = _names_in(text)
    following = text.removeprefix(names[0]).split()[:1] if names and text.startswith(names[0]) else []
    return (
        names[0]
        if following and not re.search(r"\d{2}", names[0]) and (is_verb(following[0]) or following[0] in ("'s", "’s"))
        else ""
    )


def _with_year(text: str, previous: str) -> str:
    """Replace "three years later" by the year that it means, if the sentence before names just one."""
    if not (found := _YEARS_APART.search(text)):
        return text
    years = {period.year for period in read_sentence(previous).periods if period.year}
    if len(years) != 1 or any(period.year for period in read_sentence(text).periods):
        return text
    count = CARDINALS.get((found["count"] or "one").lower())
    if count is None or (count == 1 and found["back"]):
        return text
    year = years.pop() + count * (-1 if found["back"] else 1)
    return f"{text[: found.start()]}{'in' if found.start() else 'In'} {year}{text[found.end() :]}"


def _with_subject(text: str, subject: str) -> str:
    pronoun = _PRONOUN.match(text)
    if not (pronoun and subject) or _DUMMY_IT.match(text) or pronoun[0].startswith("The"):
        return text
    return subject + ("'s" if pronoun[0] in ("Its", "Their") else "") + text[pronoun.end() :]
