"""Split a long sentence where it joins facts loosely: at "while", "despite" and the like, and between its verbs."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from citeproof_judgement.facts.directions import DIRECTION
from citeproof_text.verbs import AUXILIARIES, PREPOSITIONS, first_verb, is_past, is_verb, past_of, takes_object

SETTING = re.compile(
    r"(?:In|On|At|By|During|Since|From|For|As of|As at|According to|Among|Under|Over)\b"
    r"(?:[^,]|, (?=\d{4}\b)){2,80}?,\s+(?!\d{4}\b)"
)
"""An opening phrase that gives the time or place of all that follows."""

ADVERB = re.compile(r"now|only|also|then|still|later|never|already|often|(?!supply|apply|family)[a-z]{3,}ly")

_OPENING = re.compile(r"(?:Despite|In spite of|Although|Though|While|Even though|Amid(?:st)?) ")
_JOINT = re.compile(
    r",? (?:(?:all|and|but) )?(?P<word>while|whilst|whereas|although|even though|even as|despite|in spite of|amidst"
    r"|amid)"
    r"(?: (?:also|simultaneously|concurrently|additionally|still),?)* "
    r"|, (?:(?P<and>and|but|yet|though|alongside|with)(?: (?:also|additionally|still))? )?(?=[a-zA-Z$])"
)
_BEFORE_ASIDE = re.compile(r"((?:[^,]|, (?:Inc|Ltd|LLC)\b){3,60}), (?=[a-z]+ \w)")
# An aside that starts with one of these says how a figure is measured, and belongs with it.
_COMPARING = frozenset("compared adjusted measured expressed calculated combined".split())
_IN_NAME = re.compile(r"[A-Z]\w+$")
_TAKES_NOUN = re.compile(r"(?i:despite|in spite of|amid|alongside)")
# What follows one of these may be only what someone says or supposes.
_REPORTED = re.compile(
    r"\b(?:says?|said|claim(?:s|ed)?|den(?:y|ies|ied)|alleg\w+|believes?|thinks?|if|unless|whether)\b|[\"“]", re.I
)
_SUBORDINATE = re.compile(r"\b(?:that|which|who|whose|because|when|where)\b")
POSSESSOR = re.compile(r"(.+?)['’]s? ")
_COMPANY = re.compile(
    r"[Tt]he (?i:company|corporation|group|firm|bank)\b|(?:[A-Z\d][\w&.-]*,? )+(?:Inc\.|Corp\.?|Co\.|Corporation"
    r"|Company|Ltd\.?)"
)
_GERUND = re.compile(r"(?:not )?([a-z]{2,}ing) ")
_RESULT = re.compile(r"([a-z]+ing) (?:its|their) [^,]*\d")
_AND_GERUND = re.compile(r" and ([a-z]{2,}ing) (?=(?:an?|the|its|their|no) |\W?\d)")
# An adjective in -ing is followed by its noun, and a verb by an article, a number or a preposition.
_ADJECTIVES = frozenset(
    "ongoing operating outstanding rising increasing declining growing continuing existing during including".split()
)
_LONGEST_SUBJECT = 12
_SHORTEST_CLAUSE = 3
_LONG_CLAUSE = 8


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
    for joint in _JOINT.finditer(body):
        if following := _clauses_after(joint, subject):
            yield body[: joint.start()]
            yield from following
            return
    yield body


def _clauses_after(joint: re.Match[str], subject: str | None) -> list[str]:
    """Return the clauses that follow a joint, or none if the sentence does not part there."""
    left, right = joint.string[: joint.start()], joint.string[joint.end() :]
    if left.count("(") != left.count(")") or len(right.split()) < _SHORTEST_CLAUSE:
        return []
    if not subject:
        # The first verb may be one that no list has. A long clause can still be parted from one that is whole.
        return list(_clauses(right)) if _ends_clause(left, joint) and _subject(right) else []
    if len(left) <= len(subject) + 1:
        return []
    # In ", and despite a fall, it grew", the next clause has an opening of its own.
    has_opening = joint["word"] and joint[0].startswith((", and", ", but"))
    if has_opening and len(following := list(_clauses(joint.string[joint.start("word") :]))) > 1:
        return following
    if joint["word"] or joint["and"] in ("alongside", "though"):
        clause = _completed(joint["word"] or joint["and"], right, subject)
    else:
        clause = _coordinated(joint["and"], left, right, subject)
    return list(_clauses(clause)) if clause else []


def _ends_clause(left: str, joint: re.Match[str]) -> bool:
    is_contrast = joint["word"] in ("while", "whereas", "although") or joint["and"] in ("but", "yet", "though")
    has_pronoun = joint.string.startswith(("it ", "its "), joint.end())
    return len(left.split()) >= _LONG_CLAUSE and joint[0].startswith(",") and (is_contrast or has_pronoun)


def _split_at_aside(body: str) -> list[str]:
    """Split "The mill, bought in 2020, made 9 tonnes" in two, so that the aside's date or figure stays its own."""
    head = _BEFORE_ASIDE.match(body)
    if not head or first_verb(head[1].split()) is not None or SETTING.match(body):
        return [body]
    for comma in re.finditer(r", (?=[a-z])", body[head.end() :]):
        aside, predicate = comma.string[: comma.start()], comma.string[comma.end() :]
        if _starts_with_verb(predicate):
            clause = _aside_as_clause(head[1], aside)
            return [clause, f"{head[1]} {predicate}"] if clause else [body]
        if not _IN_NAME.search(comma.string, 0, comma.start()) or predicate.startswith(("and ", "or ")):
            break
    return [body]


def _aside_as_clause(subject: str, aside: str) -> str | None:
    first, second, *_ = aside.split()
    rest = aside.removeprefix(first)
    if first in ("which", "who") and _starts_with_verb(rest.lstrip().removeprefix("no longer "), surely=True):
        return f"{subject}{rest}"
    if first == "whose" and _subject(rest):
        return f"{subject}'{'s' * (not is_plural(subject))}{rest}"
    if first in ("a", "an") and subject.split()[-1][0].isupper() and not DIRECTION.search(aside):
        return f"{subject} is {aside}"
    if is_past(first) and second in PREPOSITIONS and first not in _COMPARING and re.search(r"\d", aside):
        return f"{subject} {'were' if is_plural(subject) else 'was'} {aside}"
    return None


def _starts_with_verb(text: str, *, surely: bool = False) -> bool:
    """With `surely`, nothing but a verb could stand here, so any word in -s is one."""
    words = list(dropwhile(ADVERB.fullmatch, text.split()))
    is_present = surely and len(words) > 1 and re.fullmatch(r"[a-z]{3,}s", words[0]) and not is_verb(words[1])
    return bool(words) and (is_verb(words[0]) or takes_object(" ".join(words[:3])) or bool(is_present))


def is_plural(noun: str) -> bool:
    return re.search(r"[a-rt-z]s$", noun) is not None and not re.match("an? ", noun)


def _subject(clause: str) -> str | None:
    setting = SETTING.match(clause[:1].upper() + clause[1:])
    words = clause[setting.end() if setting else 0 :].split()
    first_comma = next((place for place, word in enumerate(words) if word.endswith(",") and place > 6), len(words))
    words = words[: min(first_comma + 1, _LONGEST_SUBJECT + 2)]
    verb = first_verb(words, earliest=True)
    if verb is None and (end := next((place for place, word in enumerate(words) if word.endswith(",")), 0)):
        verb = end if DIRECTION.fullmatch(words[end][:-1]) and is_past(words[end][:-1]) else None
    # No list has every verb. A word in -s straight after a company is one.
    if (company := _COMPANY.match(" ".join(words))) and re.match(
        r" [a-z]+(?:[^s']s|ed) ", company.string[company.end() :]
    ):
        verb = len(company[0].split())
    verb = start_of_predicate(words, verb)
    subject = " ".join(words[:verb]) if verb else None
    return (
        subject
        if subject
        and not (subject.endswith(",") and subject.count(",") == 1)
        and not _SUBORDINATE.search(subject)
        and not ADVERB.fullmatch(subject)
        and not (_GERUND.match(f"{subject} ") and not _is_compound_noun(subject))
        else None
    )


def start_of_predicate(words: list[str], verb: int | None) -> int | None:
    """Return the place of the verb, or of the adverbs that stand before it."""
    while verb and verb > 1 and ADVERB.fullmatch(words[verb - 1]):
        verb -= 1
    return verb


def _is_compound_noun(words: str) -> bool:
    """Return whether a word in -ing only describes the noun after it, as in "working capital"."""
    return (
        re.fullmatch(r"[a-z]+ing(?: (?!an?\b|the\b|its\b|their\b|to\b|by\b|in\b|on\b|no\b)[a-z]+){1,2}", words)
        is not None
    )


def _completed(joint: str, words: str, subject: str) -> str | None:
    """Return the words after "while" or "despite" as a clause of their own."""
    gerund = _GERUND.match(words)
    takes_noun = _TAKES_NOUN.match(joint)
    if not takes_noun and (own := _subject(words)) and _is_compound_noun(own):
        verb = words[len(own) :].split()[0]
        if verb in AUXILIARIES or DIRECTION.fullmatch(verb):
            return words
    if gerund and (
        gerund[1] not in _ADJECTIVES or re.match(r"(?:an?|the|its|their|by|to|in|\W?\d)\b", words[gerund.end() :])
    ):
        agent = owner[1] if (owner := POSSESSOR.match(subject)) and not subject.endswith(("'s", "’s")) else subject
        agent = "it" if subject.lower().startswith("its ") else agent
        verb = f"was not {gerund[1]}" if words.startswith("not ") else past_of(gerund[1])
        rest = _AND_GERUND.sub(lambda more: f" and {past_of(more[1])} ", words[gerund.end() :])
        return f"{agent} {verb} {rest}"
    if takes_noun:
        return _there_was(words)
    return words if _subject(words) else None


def _there_was(words: str) -> str:
    head = re.split(r" (?:of|in|on|from|to|for|like|and|such|that)\b|,", words)[0]
    return f"there {'were' if is_plural(head) else 'was'} {words}"


def _coordinated(conjunction: str | None, left: str, right: str, subject: str) -> str | None:
    """Return what follows a comma as a clause of its own, if it is a further verb of the subject or a whole clause."""
    first, following, *_ = [*dropwhile(ADVERB.fullmatch, right.split()), "", ""]
    if conjunction == "and" and first == "without":
        return _there_was(f"no {right.removeprefix('without ').removeprefix('any ')}")
    if not conjunction and (result := _RESULT.match(right)) and DIRECTION.fullmatch(result[1]):
        return f"{subject} {past_of(result[1])}{right[result.end(1) :]}"
    if conjunction == "with":
        return (
            _there_was(right)
            if re.match(r"(?:no|an?|about|approximately|significant)\b|\W?\d", right) and len(left.split()) > 8
            else None
        )
    if (
        conjunction
        and re.match(r"[a-z]{3,}[^su']s (?:an?|the|its|their|on|heavily|\W?\d)", right)
        and left[len(subject) :].split()[0].endswith("s")
    ) or (conjunction == "yet" and _starts_with_verb(right, surely=True) and not _subject(right)):
        return f"{subject} {right}"
    last = left[len(subject) :].rpartition(",")[2]
    if is_verb(first) and not (_SUBORDINATE.search(last) or (last.startswith(" or ") and not conjunction)):
        # With no "and" before it or further on, a past form is a participle: "a corpus, cut into passages".
        is_participle = is_past(first) and not conjunction and (following in PREPOSITIONS or " and " not in right)
        is_passive = is_past(first) and following == "by"
        # In "the price paid in 2023, with tax, was $5", what looked like the first verb was none.
        if not conjunction and first in AUXILIARIES and " and " not in right:
            return None
        return (
            None
            if is_participle or is_passive or (not conjunction and first not in AUXILIARIES and not is_past(first))
            else f"{subject} {right}"
        )
    own = _subject(right) if conjunction else None
    ends_list = (
        own not in ("it", "they")
        and "," in left[len(subject) :][-60:]
        and len(left.rpartition(",")[2].split()) < 5
        and not re.search(r"\d", left.rpartition(",")[2])
    )
    if not own or "," in own or ends_list:
        return None
    # In "…, and costs related to the merger", what looks like a verb describes the last item of a list.
    verb, *rest = right[len(own) :].strip(", ").split()
    return None if is_past(verb) and rest[:1] in (["to"], ["with"], ["in"]) and not DIRECTION.fullmatch(verb) else right
