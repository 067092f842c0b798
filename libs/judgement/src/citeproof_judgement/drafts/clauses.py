"""Split a long sentence where it joins facts loosely: at "while", "despite" and the like, and between its verbs."""

import re
from collections.abc import Iterator

from citeproof_judgement.facts.directions import DIRECTION
from citeproof_text.verbs import AUXILIARIES, PREPOSITIONS, first_verb, is_past, is_verb, past_of

SETTING = re.compile(
    r"(?:In|On|At|By|During|Since|From|For|As of|As at|According to|Among|Under|Over)\b"
    r"(?:[^,]|, (?=\d{4}\b)){2,80}?,\s+(?!\d{4}\b)"
)
"""An opening phrase that gives the time or place of all that follows."""

_OPENING = re.compile(r"(?:Despite|In spite of|Although|Though|While|Even though|Amid(?:st)?) ")
_JOINT = re.compile(
    r",? (?:(?:all|and|but) )?(?P<word>while|whilst|whereas|although|even though|even as|despite|in spite of|amidst"
    r"|amid)"
    r"(?: (?:also|simultaneously|concurrently|additionally|still),?)* "
    r"|, (?:(?P<and>and|but|yet|though|alongside|with)(?: (?:also|additionally|still))? )?(?=[a-zA-Z$])"
)
_ASIDE = re.compile(r"(?P<subject>[^,]{3,60}), (?P<aside>[a-z]+ \w(?:[^,]|,(?= ?\d)){3,120}), (?P<predicate>[a-z].*)")
# An aside that starts with one of these says how a figure is measured, and belongs with it.
_COMPARING = frozenset("compared adjusted measured expressed calculated combined".split())
_TAKES_NOUN = re.compile(r"(?i:despite|in spite of|amid|alongside)")
# What follows one of these may be only what someone says or supposes.
_REPORTED = re.compile(
    r"\b(?:says?|said|claim(?:s|ed)?|den(?:y|ies|ied)|alleg\w+|believes?|thinks?|if|unless|whether)\b|[\"“]", re.I
)
_SUBORDINATE = re.compile(r"\b(?:that|which|who|whose|because|when|where)\b")
_POSSESSOR = re.compile(r"(.+?)['’]s? ")
_COMPANY = re.compile(
    r"[Tt]he (?i:company|corporation|group|firm|bank)\b|(?:[A-Z\d][\w&.-]*,? )+(?:Inc\.|Corp\.?|Co\.|Corporation"
    r"|Company|Ltd\.?)"
)
_GERUND = re.compile(r"(?:not )?([a-z]{2,}ing) ")
# An adjective in -ing is followed by its noun, and a verb by an article, a number or a preposition.
_ADJECTIVES = frozenset(
    "ongoing operating outstanding rising increasing declining growing continuing existing during including".split()
)
_LONGEST_SUBJECT = 12
_SHORTEST_CLAUSE = 3


def loose_clauses(sentence: str) -> list[str]:
    """Return the sentence's loosely joined clauses, each with the subject and the opening phrase that it shares."""
    opening = found[0] if (found := SETTING.match(sentence)) else ""
    body = sentence[len(opening) :].rstrip(".")
    clauses = (
        [body]
        if _REPORTED.search(body) or not body
        else [each for half in _split_at_aside(body) for each in _clauses(half)]
    )
    return [_as_sentence(clause, opening) for clause in clauses] if len(clauses) > 1 else [sentence]


def _as_sentence(clause: str, opening: str) -> str:
    if opening and not SETTING.match(clause[0].upper() + clause[1:]):
        return f"{opening}{re.sub(r'^(?:The|There|It|Its|An?)(?= )', lambda word: word[0].lower(), clause)}."
    return f"{clause[0].upper()}{clause[1:]}."


def _clauses(body: str) -> Iterator[str]:
    if opener := _OPENING.match(body[0].upper() + body[1:]):
        for comma in re.finditer(r", (?!\d{4}\b|and |or )", body):
            if subject := _subject(main := body[comma.end() :]):
                if clause := _completed(opener[0], body[opener.end() : comma.start()], subject):
                    yield clause
                    yield from _clauses(main)
                    return
                break
        yield body
        return
    subject = _subject(body)
    for joint in _JOINT.finditer(body) if subject else ():
        left, right = body[: joint.start()], body[joint.end() :]
        if (
            left.count("(") != left.count(")")
            or len(left) <= len(subject or "") + 1
            or len(right.split()) < _SHORTEST_CLAUSE
        ):
            continue
        if joint["word"] or joint["and"] in ("alongside", "though"):
            clause = _completed(joint["word"] or joint["and"], right, subject or "")
        else:
            clause = _coordinated(joint["and"], left, right, subject or "")
        if clause:
            yield left
            yield from _clauses(clause)
            return
    yield body


def _split_at_aside(body: str) -> list[str]:
    """Split "The mill, bought in 2020, made 9 tonnes" in two, so that the aside's date or figure stays its own."""
    aside = _ASIDE.match(body)
    if not (aside and re.search(r"\d", aside["aside"])):
        return [body]
    subject, (first, second, *_), predicate = aside["subject"], aside["aside"].split(), aside["predicate"]
    if first_verb(subject.split()) is not None or SETTING.match(body) or not is_verb(predicate.split()[0]):
        return [body]
    if first in ("which", "who") and is_verb(second):
        return [f"{subject}{aside['aside'].removeprefix(first)}", f"{subject} {predicate}"]
    if is_past(first) and second in PREPOSITIONS and first not in _COMPARING:
        return [f"{subject} {'were' if _is_plural(subject) else 'was'} {aside['aside']}", f"{subject} {predicate}"]
    return [body]


def _is_plural(noun: str) -> bool:
    return re.search(r"[a-rt-z]s$", noun) is not None and not re.match("an? ", noun)


def _subject(clause: str) -> str | None:
    setting = SETTING.match(clause[:1].upper() + clause[1:])
    words = clause[setting.end() if setting else 0 :].split()
    first_comma = next((place for place, word in enumerate(words) if word.endswith(",") and place > 6), len(words))
    words = words[: min(first_comma + 1, _LONGEST_SUBJECT + 2)]
    verb = first_verb(words, earliest=True)
    # No list has every verb. A word in -s straight after a company is one.
    if (company := _COMPANY.match(" ".join(words))) and re.match(
        r" [a-z]+(?:[^s']s|ed) ", company.string[company.end() :]
    ):
        verb = len(company[0].split())
    while verb and verb > 1 and re.fullmatch(r"also|then|still|[a-z]{3,}ly", words[verb - 1]):
        verb -= 1
    subject = " ".join(words[:verb]) if verb else None
    return (
        subject
        if subject
        and not (subject.endswith(",") and subject.count(",") == 1)
        and not _SUBORDINATE.search(subject)
        and not _GERUND.match(f"{subject} ")
        else None
    )


def _completed(joint: str, words: str, subject: str) -> str | None:
    """Return the words after "while" or "despite" as a clause of their own."""
    gerund = _GERUND.match(words)
    takes_noun = _TAKES_NOUN.match(joint)
    if gerund and (
        gerund[1] not in _ADJECTIVES or re.match(r"(?:an?|the|its|their|by|to|in|\W?\d)\b", words[gerund.end() :])
    ):
        agent = owner[1] if (owner := _POSSESSOR.match(subject)) and not subject.endswith(("'s", "’s")) else subject
        verb = f"was not {gerund[1]}" if words.startswith("not ") else past_of(gerund[1])
        return f"{agent} {verb} {words[gerund.end() :]}"
    if takes_noun:
        return _there_was(words)
    return words if _subject(words) else None


def _there_was(words: str) -> str:
    head = re.split(r" (?:of|in|on|from|to|for|like|and|such|that)\b|,", words)[0]
    return f"there {'were' if _is_plural(head) else 'was'} {words}"


def _coordinated(conjunction: str | None, left: str, right: str, subject: str) -> str | None:
    """Return what follows a comma as a clause of its own, if it is a further verb of the subject or a whole clause."""
    first, following = right.split()[:2]
    if conjunction == "and" and first == "without":
        return _there_was(f"no {right.removeprefix('without ').removeprefix('any ')}")
    if conjunction == "with":
        return (
            _there_was(right)
            if re.match(r"(?:no|an?|about|approximately|significant)\b|\W?\d", right) and len(left.split()) > 8
            else None
        )
    if (
        conjunction == "and"
        and re.match(r"[a-z]{4,}[^su']s (?:an?|the|its|their|on|heavily|\W?\d)", right)
        and left[len(subject) :].split()[0].endswith("s")
    ):
        return f"{subject} {right}"
    if is_verb(first) and not _SUBORDINATE.search(left[len(subject) :].rpartition(",")[2]):
        # With no "and" before it or further on, a past form is a participle: "a corpus, cut into passages".
        is_participle = is_past(first) and not conjunction and (following in PREPOSITIONS or " and " not in right)
        is_passive = is_past(first) and following == "by"
        return (
            None
            if is_participle or is_passive or (not conjunction and first not in AUXILIARIES and not is_past(first))
            else f"{subject} {right}"
        )
    own = _subject(right) if conjunction else None
    ends_list = (
        "," in left[len(subject) :][-60:]
        and len(left.rpartition(",")[2].split()) < 5
        and not re.search(r"\d", left.rpartition(",")[2])
    )
    if not own or "," in own or ends_list:
        return None
    # In "…, and costs related to the merger", what looks like a verb describes the last item of a list.
    verb, *rest = right[len(own) :].strip(", ").split()
    return None if is_past(verb) and rest[:1] in (["to"], ["with"], ["in"]) and not DIRECTION.fullmatch(verb) else right
