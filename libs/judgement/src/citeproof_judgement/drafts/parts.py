"""A compound claim's parts. Every word lands in a part, and a claim that is not plainly compound stays whole."""

import re

from citeproof_judgement.answers.context import starts_with_dummy_it
from citeproof_judgement.drafts.clauses import ADVERB, POSSESSOR, SETTING, is_plural, loose_clauses, start_of_predicate
from citeproof_judgement.facts.directions import DIRECTION
from citeproof_text import sentences_of
from citeproof_text.verbs import AUXILIARIES, NOUN_MARKERS, PREPOSITIONS, first_verb, is_past, is_verb, takes_object

_JOINT = re.compile(r";\s+(?:(?:and|but|however,)\s+)?|,?\s+(?:and|but|whereas)\s+|,\s+(?:while|yet)\s+")
# What follows one of these may govern both halves ("denied that it did A and did B"), so no half stands alone.
_GOVERNS = re.compile(
    r"\b(?:that(?! (?:year|month|day)\b)|which|what|who|whose|whether|if|unless|when|where|because|either|neither|nor"
    r"|between|^while|although|though|indicates?|shows?|suggests?|found"
    r"|both|no|none|few|not only|says?|said|claim(?:s|ed)?|den(?:y|ies|ied)|alleg\w+|believes?|thinks?)\b|[\"“:]",
    re.IGNORECASE,
)
_SCOPES = re.compile(r"\b(?:not|never|will|would|can|could|may|might|must|should|to)\b|n['’]t\b")
_OBJECT = re.compile(
    r"(?:an?|the|its|their|his|her|all|no|more|over|about|up|[a-z]*teen|two|three|four|five|ten)\b|[\d$€£]"
)
# "Has 420 beds and a helipad" is two facts. With a preposition or a verb, what follows might be said of both.
_NO_NOUN = "|".join(sorted({*NOUN_MARKERS, *AUXILIARIES, "per", "last", "ago", "today", "now", "half", "quarter"}))
_THING = rf"(?:an?|two|three|four|five|six|ten|\d[\d,.]*)(?: (?!(?:{_NO_NOUN})\b)[a-z-]+){{1,2}}"
_HAS_A_THING = re.compile(rf" (has|have|had|contains|includes|offers) {_THING}")
_A_THING = re.compile(rf"{_THING}(?<!ly)(?<!ed)\.?")
_PRONOUN = re.compile(r"(?:it|they|he|she)\b(?!['’])|(its|their|his|her)\b", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_THAT_YEAR = re.compile(r"\b(?:in )?(?:that|the same|that same) year\b")
_ENDS_IN_FIGURE = re.compile(r"(?:\d%?|illion|earlier|ago)$")
_LONGEST_SUBJECT = 12


def parts_of(claim: str) -> list[str]:
    """Statements that each stand alone, and together say all that the claim says."""
    sentences = sentences_of(claim)
    if len(sentences) < 2 or any(first_verb(sentence.split()) is None for sentence in sentences):
        sentences = [claim]
    clauses = (clause for sentence in standalone(sentences) for clause in loose_clauses(sentence))
    return list(dict.fromkeys(part for clause in clauses for part in _split(clause)))


def standalone(sentences: list[str]) -> list[str]:
    """Consecutive sentences, with an opening pronoun replaced by the subject of the sentence before."""
    resolved = sentences[:1]
    for sentence in sentences[1:]:
        resolved.append(_resolved(sentence, resolved[-1]))
    return resolved


def subject_of(sentence: str) -> str | None:
    setting = SETTING.match(sentence)
    lead, words = sentence[: setting.end()] if setting else "", sentence[setting.end() if setting else 0 :].split()
    verb = start_of_predicate(words, first_verb(words))
    return (
        lead + " ".join(words[:verb])
        if verb and not words[verb - 1].endswith(",") and verb <= _LONGEST_SUBJECT
        else None
    )


def _resolved(text: str, previous: str) -> str:
    if years := _YEAR.findall(previous):
        text = _THAT_YEAR.sub(f"in {years[-1]}", text)
    setting = SETTING.match(previous)
    subject = subject_of(previous[setting.end() if setting else 0 :])
    pronoun = _PRONOUN.match(text)
    if not (pronoun and subject) or _PRONOUN.match(subject) or starts_with_dummy_it(text) or "," in subject:
        return text
    if pronoun[1] and (owner := POSSESSOR.match(subject)):
        subject = owner[1]
    if pronoun[0].lower().startswith("it") and is_plural(subject) and subject.split()[-1].islower():
        return text
    return subject[0].upper() + subject[1:] + ("'s" if pronoun[1] else "") + text[pronoun.end() :]


def _split(sentence: str) -> list[str]:
    for joint in _JOINT.finditer(sentence):
        left, right = sentence[: joint.start()], sentence[joint.end() :]
        if _GOVERNS.search(left) or left.count("(") != left.count(")"):
            break
        if (subject := subject_of(left)) and (second := _second_part(subject, left, joint[0], right)):
            return [f"{left}.", *_split(_resolved(second, left))]
    return [sentence]


def _second_part(subject: str, left: str, joint: str, right: str) -> str | None:
    words = right.split()
    start = next((index for index, word in enumerate(words) if not ADVERB.fullmatch(word)), 0)
    if len(words) - start < 2:
        return None
    if (having := _HAS_A_THING.fullmatch(left, len(subject))) and _A_THING.fullmatch(right) and joint == " and ":
        return f"{subject} {having[1]} {right}"
    # In "while costs fell", the first word only looks like a verb.
    first, second = words[start], words[start + 1].strip(".,")
    is_noun = not (first in AUXILIARIES or is_past(first)) and is_past(second) and DIRECTION.fullmatch(second)
    if is_noun or not (is_verb(first) or takes_object(" ".join(words[start:]))):
        return _own_clause(left, right) if _starts_clause(left[len(subject) :], joint, right) else None
    predicate = [word for word in left[len(subject) :].split() if not ADVERB.fullmatch(word)]
    helper = _shared_auxiliary(predicate, words[start], " ".join(words[start + 1 :]))
    return None if helper is None else " ".join(filter(None, (subject, helper, right)))


def _starts_clause(predicate: str, joint: str, right: str) -> bool:
    """Whether what follows the joint has a subject and verb of its own, rather than ending a list or a name."""
    words = right.split()
    verb = first_verb(words)
    if (
        verb is None
        or verb > _LONGEST_SUBJECT
        or (len(predicate.split()) < 2 and not DIRECTION.fullmatch(predicate.strip()))
        or (words[0] in PREPOSITIONS and "," not in joint)
    ):
        return False
    if _GOVERNS.search(subject := " ".join(words[:verb]).removeprefix("no ")) or "," in subject:
        return False
    if DIRECTION.fullmatch(predicate.strip()) or joint[0] == ";" or (joint[0] == "," and "," not in predicate):
        return True
    if _ENDS_IN_FIGURE.search(predicate) and is_past(words[verb]) and DIRECTION.fullmatch(words[verb]):
        return True
    finite = words[verb] in AUXILIARIES or _PRONOUN.match(right) or _OBJECT.match(" ".join(words[verb + 1 :]))
    named = right[0].isupper() and not predicate.split()[-1][0].isupper()
    return bool(finite and (words[0] in NOUN_MARKERS or _PRONOUN.match(right) or named))


def _own_clause(left: str, right: str) -> str:
    clause = _resolved(right, left)
    setting = SETTING.match(left)
    if setting and not (SETTING.match(right) or _YEAR.search(right)):
        return setting[0] + re.sub("^The ", "the ", clause)
    return clause[0].upper() + clause[1:]


def _shared_auxiliary(predicate: list[str], verb: str, rest: str) -> str | None:
    """What the second verb borrows from the first ("was built … and sold"), or None if it may be no verb at all."""
    if verb in AUXILIARIES:
        return ""
    if len(predicate) < 2 or _SCOPES.search(" ".join(predicate[:3])) or rest.startswith("of "):
        return None
    if not is_past(verb):
        # "Sells tools and supplies in Leeds" joins two plurals.
        return "" if _OBJECT.match(rest) or not predicate[-1].endswith("s") else None
    if _OBJECT.match(rest) or is_past(predicate[0]):
        return ""
    passive = predicate[0] in AUXILIARIES and is_past(predicate[1]) and rest.split()[0] in NOUN_MARKERS
    return predicate[0] if passive else None
