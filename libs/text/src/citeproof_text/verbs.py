"""Find where the predicate of an English sentence starts, using word lists instead of a parser."""

import re

from citeproof_text.vocabulary import is_dictionary_word

AUXILIARIES = frozenset(
    """
    is are was were isn't aren't wasn't weren't has have had does do did will would can cannot could may might must
    shall should hasn't haven't hadn't doesn't don't didn't won't wouldn't can't couldn't shouldn't
    """.split()
)
_IRREGULAR_PAST = frozenset(
    """
    became began bought broke brought built came caught chose cut drew drove fell flew fought found gave got grew
    held hit kept led left lent lost made met paid put quit ran rose said sank saw sent set shrank shut sold spent
    split stood struck taught threw told took underwent went withdrew won wrote
    """.split()
)
# Present-tense forms that are seldom nouns or, like "costs", are verbs often enough to be worth considering.
_PRESENT = frozenset(
    """
    accepts achieves activates adds affects allows appears applies attracts becomes begins belongs blocks boosts
    brings builds buys carries causes charges closes comes connects consumes contains continues contributes costs
    covers creates cuts decreases delivers depends earns emits employs enables encrypts ends enhances exceeds
    expects exports falls feeds generates gets gives goes grows handles helps holds impairs imports improves
    includes increases induces inhibits involves keeps lacks lasts leads lies lives loses lowers makes manages meets
    needs occurs offers opens operates owns pays plans predicts prevents produces promotes protects provides raises
    reaches receives reduces regulates remains removes reports requires rises runs says seats sells serves ships
    shows spans spends stands starts stops stores supplies supports suppresses takes treats uses weighs works
    """.split()
)
_PAST_OF_GERUND = dict(
    pair.split(":")
    for pair in """
    being:was having:had making:made seeing:saw taking:took paying:paid holding:held keeping:kept selling:sold
    buying:bought losing:lost spending:spent growing:grew leading:led meeting:met running:ran building:built
    cutting:cut giving:gave
    bringing:brought leaving:left winning:won writing:wrote undergoing:underwent rising:rose falling:fell setting:set
    withholding:withheld seeking:sought becoming:became driving:drove putting:put drawing:drew getting:got
    """.split()
)
_PAST = re.compile(r"[a-z]{2,}[a-df-z]ed|used|agreed|freed")
_NOT_PAST = frozenset("hundred sacred naked wicked infrared unprecedented sophisticated skilled red".split())
# A plural noun is followed by these words only in "times the" and "sales a year".
_BEFORE_OBJECT = re.compile(
    r"(?!times |means )([a-z]{3,}(?<![su])s) (?:the|its|their|no|an?(?! (?:year|month|week|day|share|piece)))(?: |$)"
)
_STARTS_OBJECT = re.compile(r"(?:an?|its|the|two|three|four|five|ten)$|\W?\d")
PREPOSITIONS = frozenset("of in on at to by with for from and or than as between into".split())
# After one of these, a word is a noun or an adjective whatever it looks like.
NOUN_MARKERS = PREPOSITIONS | set(
    "a an the its their his her our your my this these those no any some each every more most less".split()
)


def is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (bool(_PAST.fullmatch(word)) and word not in _NOT_PAST)


def is_verb(word: str) -> bool:
    return word.replace("’", "'") in AUXILIARIES or word in _PRESENT or is_past(word)


def takes_object(words: str) -> bool:
    """Return whether the words start with a verb in -s that no list needs to have, as "places no duties" does."""
    found = _BEFORE_OBJECT.match(words)
    return found is not None and _has_gerund(found[1])


def _has_gerund(word: str) -> bool:
    stem = re.fullmatch(r"([a-z]{2,}?)(i?e)?s", word)
    roots = (stem[1], stem[1] + stem[1][-1], f"{stem[1]}y") if stem else ()
    return any(is_dictionary_word(f"{root}ing") for root in roots)


def past_of(gerund: str) -> str:
    """Return the past tense for a form in -ing."""
    return _PAST_OF_GERUND.get(gerund) or re.sub(r"(?<=[^aeiou])y$", "i", gerund.removesuffix("ing")) + "ed"


def first_verb(words: list[str], *, earliest: bool = False) -> int | None:
    """Return the index of the word that starts the predicate, or None.

    An auxiliary wins over an ambiguous form before it, as in "Fuel costs have risen".
    """
    if len(words) > 1 and words[0].lower() in ("it", "he", "she") and _has_gerund(words[1]):
        return 1
    free = [
        index
        for index in range(1, len(words))
        if words[index - 1].lower() not in NOUN_MARKERS
        and not (
            words[index - 1].endswith("'s")
            and not (
                earliest
                and index == 1
                and is_past(words[index])
                and _STARTS_OBJECT.match(" ".join(words[index + 1 : index + 2]))
            )
        )
    ]
    found = [index for index in free if is_verb(words[index]) or takes_object(" ".join(words[index : index + 3]))]
    if not found:
        return next((index for index in free if _is_verb_after_name(words, index)), None)
    sure = next((index for index in found if words[index] in AUXILIARIES), None)
    if (
        earliest
        and (is_past(words[found[0]]) or "," in " ".join(words[found[0] : sure or 0]))
        and not re.match(r"(?:to|by|in|for|with) [a-zA-Z]", " ".join(words[found[0] + 1 :][:2]))
    ):
        return found[0]
    if sure is not None and not {"and", "but", "that", "which", "who"} & set(words[found[0] : sure]):
        return sure
    return next((index for index in found if index + 1 not in found), None)


def _is_verb_after_name(words: list[str], index: int) -> bool:
    """Recognise a verb that is in no list, as in "Tarn Mill grinds rye".

    It follows a name, ends in -s, has an -ing form in the dictionary and is followed by an object.
    """
    if not (1 < index < len(words) - 1 and words[index - 1].istitle() and words[index + 1] not in PREPOSITIONS):
        return False
    return _has_gerund(words[index])
