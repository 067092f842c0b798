"""Complete a follow-up question, such as "And in 2021?", from the question before it."""

import re
from typing import NamedTuple

from citeproof_judgement.answers.names import names_in
from citeproof_judgement.answers.questions import WH_WORDS, period_phrases, years_in

_OPENER = re.compile(r"^(?:(?:and|but|so|ok|okay|now|also|then)\b,? ?)*(?:(?:what|how) about |(?:the )?same )?", re.I)
_WHOLE_QUESTION = re.compile(
    rf"(?:(?:in|by|at|for|on|to) )?(?:{WH_WORDS}|is|are|was|were|did|does|do|has|have|can|will|list|summari[sz]e"
    r"|compare|describe)\b.",
    re.IGNORECASE,
)
_PREPOSITION = r"in|for|at|of|on|from|to"
# "What was" + "Costco's" + "net income" + "in 2022".
_MEASURE = re.compile(
    r"^(?:what|how (?:much|large|big|high)) (?:is|was|are|were) (?P<owner>(?:.*?['’]s? |the )?)"
    r"(?P<measure>.+?)(?= (?:in|for|at|during|as of|on|over|by|between|from(?= (?:fiscal )?\d)) | of (?-i:[A-Z])|$)"
    r"|^how many (?P<counted>.+?)(?= (?:did|does|do|were|are|was|is|has|have) )",
    re.IGNORECASE,
)
_OWNED = re.compile(r"\b(?:its|their|his|her|the company['’]s)(?= \w)", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:it|they|he|she|them|him|the company|that(?=$| (?:\w+)$))\b", re.IGNORECASE)
_ABOUT_THE_FIGURE = re.compile(
    r"\b(?:it|that|they) (?:\w+crease|rise|fall|grow|change|drop|decline|compare|go)\b", re.I
)
_PAST = re.compile(r"\b(?:was|were|did|had)\b", re.IGNORECASE)
_YEAR_ALONE = re.compile(r"(?:\w+ )?(?:the )?(?:fiscal |year |FY ?)*(\d{4})", re.IGNORECASE)
_YEAR_SHIFTS = {
    re.compile(r"(?:in )?(?:the |a )?(?:year (?:before|earlier)|(?:previous|prior) year)", re.IGNORECASE): -1,
    re.compile(r"(?:in )?(?:the |a )?(?:year (?:after|later)|(?:next|following) year)", re.IGNORECASE): 1,
}


class _Earlier(NamedTuple):
    """The earlier question without its question mark, and its parts."""

    text: str
    names: list[str]
    periods: list[str]


def completed_question(question: str, earlier: str) -> str:
    """Return the question with what it leaves unsaid taken from the earlier one."""
    text = earlier.rstrip(" ?.")
    before = _Earlier(text, names_in(text), period_phrases(text))
    asked = _OPENER.sub("", question).rstrip(" ?.") or question
    if asked.casefold() == "why":
        return f"What was the reason for {_subject(before)} {' '.join(before.periods[:1])}".rstrip() + "?"
    completed = _with_scope(asked, before) if _WHOLE_QUESTION.match(asked) else _with_replacements(asked, before)
    return f"{completed[:1].upper()}{completed[1:]}?"


def _with_scope(asked: str, before: _Earlier) -> str:
    """Resolve a whole question's pronouns, and add the earlier name and period if it has none."""
    keeps_subject = not names_in(asked) or bool(_PRONOUN.search(asked) or _OWNED.search(asked))
    if _ABOUT_THE_FIGURE.search(asked) or not before.names:
        asked = _PRONOUN.sub(lambda _: _subject(before), asked, count=1)
    elif _OWNED.search(asked):
        asked = _OWNED.sub(lambda _: f"{before.names[0]}'s", asked, count=1)
    elif _PRONOUN.search(asked):
        asked = _PRONOUN.sub(lambda _: before.names[0], asked, count=1)
    elif keeps_subject:
        asked += f" for {before.names[0]}"
    dated = period_phrases(asked) or re.match(r"when|(?:in )?(?:what|which) year", asked, re.IGNORECASE)
    return f"{asked} {before.periods[-1]}" if before.periods and _PAST.search(asked) and not dated else asked


def _subject(before: _Earlier) -> str:
    if (found := _MEASURE.match(before.text)) and found["measure"]:
        return found["owner"] + found["measure"]
    return next(iter(before.names), "it")


def _with_replacements(fragment: str, before: _Earlier) -> str:
    """Put a fragment's period, name or measure in the place of the earlier question's."""
    text = before.text
    for pattern, shift in _YEAR_SHIFTS.items():
        if pattern.search(fragment) and (years := years_in(text)):
            fragment = pattern.sub(f"in {int(max(years)) + shift}", fragment)
    if periods := period_phrases(fragment):
        text = _with_period(before, " and ".join(periods))
        for phrase in periods:
            fragment = fragment.replace(phrase, "")
    fragment = re.sub(r"^(?:the |its |their )| and$", "", " ".join(fragment.split()))
    if not fragment or fragment == "and":
        return text
    # The opening word makes the fragment's first word count as a name if it is capitalised.
    if name := next(iter(names_in(f"and {fragment}")), None):
        text = _with_name(text, before.names, name, fragment)
        fragment = re.sub(rf"(?:\b(?:{_PREPOSITION}) )?(?:the )?{re.escape(name)}(?:['’]s?)?", "", fragment).strip()
    return _with_measure(text, fragment) if fragment else text


def _with_period(before: _Earlier, period: str) -> str:
    if not before.periods:
        return f"{before.text} {period if re.match(_PREPOSITION, period, re.IGNORECASE) else f'in {period}'}"
    old = before.periods[-1]
    years = sorted(years_in(old))
    if (year := _YEAR_ALONE.fullmatch(period)) and len(years) == 1:
        return before.text.replace(old, old.replace(years[0], year[1]))
    if not re.match(rf"(?:{_PREPOSITION}|during|over|between|as) ", period, re.IGNORECASE):
        period = f"in {period}"
    of_year = f" of {years[-1]}" if years and not years_in(period) else ""
    return before.text.replace(old, period[0].lower() + period[1:] + of_year)


def _with_name(text: str, names: list[str], name: str, fragment: str) -> str:
    """Replace the earlier name that has the same role: an owner, a place after "in", or else the last one."""
    owners = [each for each in names if re.search(rf"{re.escape(each)}['’]", text)]
    places = [each for each in names if re.search(rf"\bin (?:the )?{re.escape(each)}", text)]
    if re.search(rf"\b[Ii]n (?:the )?{re.escape(name)}", fragment):
        return text.replace(places[-1], name) if places else f"{text} in {name}"
    same_role = owners if owners and re.search(rf"{re.escape(name)}['’]", fragment) else names
    return text.replace(same_role[-1], name) if same_role else f"{text} for {name}"


def _with_measure(text: str, measure: str) -> str:
    if measure in text:
        return text
    if re.match(rf"(?:{_PREPOSITION}|by|per) ", measure):
        return f"{text} {measure}"
    if found := _MEASURE.match(text):
        start, end = found.span("measure" if found["measure"] else "counted")
        return text[:start] + measure + text[end:]
    owner = "".join(f"{name}'s " for name in names_in(text)[:1]) or "the "
    return " ".join([f"What was {owner}{measure}", *period_phrases(text)])
