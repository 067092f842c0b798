"""The words that say which way a figure moved, and whether it is above or below zero."""

import re

_UP_NOUNS = r"increases?|rises?|growth|gains?|jumps?|uptick|expansion|surge|hike"
_DOWN_NOUNS = r"decreases?|falls?|declines?|drops?|reductions?|contraction|dip|slump"
_UP = (
    rf"{_UP_NOUNS}|increas(?:ed|ing)|rose|risen|rising|rais(?:e|es|ed|ing)|gr[eo]w|grow(?:s|n|ing)|gain(?:ed|ing)"
    r"|climb(?:s|ed|ing)?|jump(?:ed|ing)|surg(?:es|ed|ing)|soar(?:s|ed|ing)?|expand(?:s|ed|ing)?|widen(?:s|ed|ing)?"
    r"|leap(?:s|t|ed)|spiked|rocketed|ballooned|rebounded|strengthened|advanced|lift(?:s|ed|ing)"
    r"|boost(?:s|ed|ing)|swelled|swollen|deepened|higher|greater|larger|bigger|wider|more|ahead|above"
    r"|(?:dear|costli|prici|heavi|(?<!no )long|tall|old|fast|warm|strong)er(?= than)"
    r"|(?<!made )(?<!make )(?<!makes )(?<!making )(?<!set )(?<!took )(?<!take )(?<!add )(?<!adds )(?<!added )"
    r"(?<!put )(?<!puts )(?<!rang )(?<!ran )(?<!racked )(?<!-)up(?!-)"
)
_DOWN = (
    rf"{_DOWN_NOUNS}|decreas(?:ed|ing)|fell|fallen|falling|declin(?:ed|ing)|dropp(?:ed|ing)|reduc(?:e|es|ed|ing)"
    r"|lower(?:s|ed|ing)?|cut(?:s|ting)?(?! into)|shr[iau]nk(?:s|ing)?|narrow(?:s|ed|ing|er)|contracted|slumped"
    r"|plung(?:es|ed)"
    r"|collapsed|retreated|weakened|eroded|sagged|slashed|plummeted|tumbled|slid|slip(?:s|ped)"
    r"|dipped|sank|eased|softened|trimmed|smaller|fewer|less|below"
    r"|(?:cheap|light|short|young|slow|cool|cold|weak)er(?= than)"
    r"|(?<!were )(?<!was )(?<!is )(?<!are )behind"
    r"|(?<!stepped )(?<!shut )(?<!turned )(?<!-)down(?!-)"
)
# These say that a figure moved, but which way depends on what it measures.
_EITHER = (
    r"chang(?:e|es|ed)|improv(?:e|es|ed|ing|ement)|worsen(?:s|ed|ing)|deteriorat\w+|sw[iu]ng|differ(?:s|ed|ence)|variance"
    r"|better|worse"
)

DIRECTION = re.compile(rf"\b(?:(?P<up>{_UP})|(?P<down>{_DOWN})|{_EITHER})\b", re.IGNORECASE)
CHANGE_NOUN = re.compile(rf"\b(?:{_UP_NOUNS}|{_DOWN_NOUNS}|changes?|improvement|difference|variance)\b", re.IGNORECASE)

_PAIRS = """
    increase:decrease increases:decreases increased:decreased increasing:decreasing rise:fall rises:falls rose:fell
    risen:fallen rising:falling grew:fell growth:decline gain:drop up:down higher:lower more:less larger:smaller
    widened:narrowed wider:narrower expanded:contracted above:below raised:lowered rise:reduction rose:slid rose:shrank
    profit:loss surplus:deficit
"""
_OPPOSITES = {
    word: other for pair in reversed(_PAIRS.split()) for word, other in (pair.split(":"), pair.split(":")[::-1])
}

_POSITIVE = re.compile(
    r"\b(?:profits?|income|earn(?:ings|ed|ing)|gains?|surplus|inflows?|provided|generated|positive|equity)\b", re.I
)
_NEGATIVE = re.compile(
    r"\b(?:loss(?:es)?|lost|losing|deficit|deficiency|outflows?|used (?:in|for|by)|negative)\b", re.I
)
_NO_SIGN = re.compile(
    r"\b(?:income tax\w*|(?:credit|loan|impairment|weight|job) loss\w*|loss(?:es)? (?:ratio|carry\w*))", re.I
)


def direction_of(match: re.Match[str] | None) -> int:
    """Return 1 for a word of rising, -1 for one of falling, and 0 for any other."""
    return {"up": 1, "down": -1}.get(match.lastgroup or "", 0) if match else 0


def sign_of(words: str) -> int:
    """Return 1 if the words name a profit or the like, -1 if a loss, and 0 if both or neither."""
    words = _NO_SIGN.sub("", words)
    return bool(_POSITIVE.search(words)) - bool(_NEGATIVE.search(words))


def opposite_word(word: str) -> str | None:
    """Return the same form of the word for the other direction, such as "fell" for "rose"."""
    opposite = _OPPOSITES.get(word.lower())
    if opposite is None and word.lower().endswith("ed"):
        opposite = {1: "fell", -1: "rose"}.get(direction_of(DIRECTION.fullmatch(word)))
    return opposite.capitalize() if opposite and word[0].isupper() else opposite
