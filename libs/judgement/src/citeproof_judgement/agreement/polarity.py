"""Polarity agrees: neither side affirms what the other denies."""

import re
from collections.abc import Iterator
from functools import lru_cache

from citeproof_judgement.agreement.parsed_sentence import ParsedSentence, any_word, terms_in
from citeproof_judgement.agreement.passages import StatementWithQuotes
from citeproof_judgement.reasons import Reason
from citeproof_text.vocabulary import term_set

NEGATION = any_word(r"""
    not(?! only| just| merely| least| until| to mention| more than| less than| exceed)|\w+n['’]t|cannot|never|neither
    nor
    no(?! (?:more|less|fewer|later|earlier) than|\. ?\d| ?\d| doubt| matter| wonder|,)|none|nobody|nothing
    fail(?:s|ed|ing)? to|unable to|refus(?:es|ed) to|declined to|yet to|rul(?:es|ed) out|exempt(?:ed)? from|exempts
    stopped short of|free of|tested negative|nicht|kein\w{0,2}|nunca|не
""")
# Any of these may be the other side's way to say no.
_DENIAL = re.compile(
    NEGATION.pattern
    + "|"
    + any_word(r"""
        no|not|without|fail\w*|lack\w*|absen\w+|den(?:y|ies|ied|ial)|refus\w+|reject\w*|exempt\w*|exclu\w+|except|free
    zero|nil|only
        ban(?:s|ned)?|prohibit\w*|forbid\w*|prevent\w*|avoid\w*|stop\w*|ceas\w+|end(?:s|ed)|halt\w*|rul(?:es|ed) out
    rather than
        instead|hardly|scarcely|barely|rarely|seldom|little|few|false\w*|myth|fro(?:ze|zen)|flat|same|similar|steady
    stable
        (?:un|non-?)(?!der|it|ion|iver|til|iq|if)[a-z]{4,}
    in(?:effect|sufficien|depend|activ|abil|capab|eligib|valid|signif|compat)\w+
        im(?:possib|mun)\w+|illegal\w*|irrelevant|dis(?:abl|allow|approv|agree|miss|continu|prov|pens)\w+|\w{3,}less
    optional|spared
        intact|cleared|acquitted|abandon\w*|cancel\w*|scrap\w*|waive\w*|block\w*|miss(?:es|ed|ing)|resist\w*|dropped
    withh\w+|sole\w*
    """).pattern,
    re.IGNORECASE,
)
# A table's cell, as a row reads: "Met the standard: No".
_ANSWERED_NO = re.compile(r"([^;:.]{1,60}): (?:No|None|Never|False)(?=[;.]|$)")
# A source may report a belief only to deny it in the next sentence.
_REPORTED = any_word("(?:says?|said|believes?|thinks?|claims?|tells? \\w+|has it|holds?|insists?) that")
_CONDITION = any_word("if|unless|whether|when|until|those who|even")
_LIGHT = term_set(
    "significant significantly statistically longer find show evidence make give take get able appear seem"
)
_REACH = 3
_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis")
_NOT_A_PREFIX = re.compile(
    r"in(?:c(?:reas|om[ei]|orp)|form(?!al$)|side|take|put|stall|vest|deed|land|flow|stead|to)|im(?:p(?:ort|rov|act"
    r"|ress|lant)|migr)|dis(?:c(?:ov|ount|los|harg|ours)|play|eas|solv|pos)|un(?:less|til)"
)


@lru_cache(maxsize=8192)
def denials_in(sentence: ParsedSentence) -> tuple[tuple[frozenset[str], frozenset[str]], ...]:
    """For each negation, the first terms that it denies and all those of its clause."""
    found = []
    for negation in NEGATION.finditer(sentence.text):
        start, end = sentence.clause_at(negation.start())
        if _CONDITION.search(sentence.text, start, negation.start()) or (
            negation[0].istitle() and negation.start() > 1
        ):
            continue
        following = [word for word in sentence.between(negation.end(), end) if word.term and word.term not in _LIGHT]
        following = [word for word in following if word.term not in sentence.name_terms] or following
        if following:
            found.append((terms_in(following[:_REACH]), terms_in(sentence.between(start, end))))
    for cell in _ANSWERED_NO.finditer(sentence.text):
        if asked := terms_in(sentence.between(*cell.span(1))):
            found.append((asked, asked))
    return tuple(found)


def _may_deny(sentence: ParsedSentence, start: int, end: int, denied: frozenset[str]) -> bool:
    """In "does not resist" and "resists", the second is no way to say no."""
    for word in _DENIAL.finditer(sentence.text, start, end):
        own = terms_in(sentence.between(*word.span()))
        if NEGATION.match(sentence.text, word.start()) or not own or not own <= denied:
            return True
    return False


def _affirmed(sentence: ParsedSentence, denied: frozenset[str]) -> bool:
    """Whether the sentence has most of these terms, in clauses that deny nothing."""
    shared = denied & sentence.terms
    refused = (terms_in(sentence.between(*cell.span(1))) for cell in _ANSWERED_NO.finditer(sentence.text))
    if len(shared) * 2 <= len(denied) or any(shared & asked for asked in refused):
        return False
    holding = [(start, end) for start, end in sentence.clauses if shared & terms_in(sentence.between(start, end))]
    # A negation reaches over the items of a list.
    listed = any(
        _may_deny(sentence, 0, start, denied) for start, end in holding if len(sentence.between(start, end)) < 4
    )
    return not listed and not any(_may_deny(sentence, start, end, denied) for start, end in holding)


def polarity_faults(case: StatementWithQuotes) -> Iterator[Reason]:
    if _drops_a_denial(case) or _adds_a_denial(case) or _turns_a_word(case):
        yield Reason.POLARITY_DIFFERS


def _turns_a_word(case: StatementWithQuotes) -> bool:
    """As "safe" for "unsafe", where nothing else denies."""
    said = {word.plain for word in case.stated.words if word.term}
    quoted = {word.plain for sentence in case.quoted for word in sentence.words}
    closest = {word.plain for s in case.closest if not NEGATION.search(s.text) for word in s.words}
    if NEGATION.search(case.stated.text):
        return False
    return any(
        prefixed.removeprefix(prefix) in bare
        for words, bare in ((said - quoted, closest - said), (closest - said, said - quoted))
        for prefixed in words
        for prefix in _PREFIXES
        if prefixed.startswith(prefix) and len(prefixed) > len(prefix) + 3 and not _NOT_A_PREFIX.match(prefixed)
    )


def _drops_a_denial(case: StatementWithQuotes) -> bool:
    for sentence in case.quoted:
        for denied, clause in denials_in(sentence):
            shared = clause & case.stated.terms
            affirms = _affirmed(case.stated, denied) and len(shared) * 2 >= len(clause)
            if affirms and not any(_affirms_too(other, denied & shared, shared) for other in case.quoted):
                return True
    return False


def _affirms_too(sentence: ParsedSentence, denied: frozenset[str], shared: frozenset[str]) -> bool:
    """Whether another clause says yes to it: "approved for adults, and not approved for children"."""
    clauses = (span for span in sentence.clauses if not NEGATION.search(sentence.text, *span))
    plainly = terms_in(word for span in clauses for word in sentence.between(*span))
    return denied <= plainly and len(shared & plainly) * 2 > len(shared)


def _adds_a_denial(case: StatementWithQuotes) -> bool:
    for denied, clause in denials_in(case.stated):
        speaking = [sentence for sentence in case.quoted if denied & sentence.terms]
        affirming = [s for s in speaking if _affirmed(s, denied) and len(clause & s.terms) * 2 >= len(clause)]
        denying = [s for s in speaking if s not in affirming and _DENIAL.search(s.text)]
        if all(_REPORTED.search(sentence.text) for sentence in affirming):
            denying += [s for s in case.quoted if s not in affirming and _DENIAL.search(s.text)]
        if affirming and not denying:
            return True
    return False
