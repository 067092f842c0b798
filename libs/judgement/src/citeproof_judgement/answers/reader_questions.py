"""Word a question as a passage would have it.

The reader takes any word that the passage lacks as a sign that there is no answer. But a report says "we" and leaves
its own name and year to its title page.
"""

import re

from citeproof_contracts.documents import Document
from citeproof_judgement.answers.names import has_name, names_in
from citeproof_judgement.answers.questions import period_phrases, years_in
from citeproof_judgement.answers.subjects import QuestionSubject, is_about

_FILLER = re.compile(
    r"(?<=the )(?:main|primary|principal|chief|key) (?=reason|cause|driver|factor)"
    r"|^According to [^,]+, |,? according to [^,?]+",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_WRITING = r"(?:paper|study|article|post|blog post|report|filing|release)"


def question_for_passage(question: str, passage: str, document: Document) -> str:
    """Return the question without the names and the period that the passage leaves to its document."""
    asked = _FILLER.sub("", question)
    for name in names_in(question):
        if QuestionSubject.named(name).owns(document):
            asked = _without_name(asked, name, "the company")
        elif is_about(document, name) and not has_name(passage, name):
            asked = _without_name(asked, name, "we" if _FIRST_PERSON.search(passage) else "it")
    for phrase in period_phrases(asked):
        if (years := years_in(phrase)) and years <= years_in(document.title) - years_in(passage):
            asked = asked.replace(f" {phrase}", "")
    return asked[:1].upper() + asked[1:]


def _without_name(question: str, name: str, pronoun: str) -> str:
    name, owner = re.escape(name), {"we": "our", "it": "its"}.get(pronoun, f"{pronoun}'s")
    rewrites = {
        rf" (?:in|of|for|from) the {name} {_WRITING}\b": "",
        rf"(?:\bthe )?{name}['’]s?": owner,
        rf"(?<=\bthe ){name} (?=[a-z]+\b(?<!\buse)(?<!\bhave))": "",
        rf"(?:\bthe )?{name}(?![\w-])": pronoun,
        r"\bdoes we\b": "do we",
        r"\bwe (\w{3,}[^s])s\b": r"we \1",
    }
    for pattern, replacement in rewrites.items():
        question = re.sub(pattern, replacement, question)
    return question
