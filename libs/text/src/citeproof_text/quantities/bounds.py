"""Recognise the words that make a figure a bound or an approximation, such as "up to" and "about"."""

import re
from enum import Enum


class Bound(Enum):
    EXACT = "exact"
    ABOUT = "about"
    NEARLY = "nearly"
    AT_MOST = "at most"
    UNDER = "under"
    AT_LEAST = "at least"
    OVER = "over"


UPPER_BOUNDS = (Bound.AT_MOST, Bound.UNDER)
LOWER_BOUNDS = (Bound.AT_LEAST, Bound.OVER)

_MOVEMENT_VERBS = (
    "put|went|go|goes|going|gone|moved|edge|edges|edged|edging|climbed|shot|jumped|crept|pushed|rose|add|adds|added"
    "|adding|inched|stepped|ticked|leading"
)
_BEFORE = {
    Bound.AT_MOST: r"up to|upto|at most|as (?:much|many|high|long|large|far) as|(?:no|not) (?:more|higher|greater"
    r"|longer) "
    r"than|not exceed(?:ing)?|(?:a |the )?(?:maximum|max|ceiling|cap|limit)(?: \w+)? (?:of|is)|capped at|limited to"
    r"|within"
    r"|less than or equal to|bis zu|höchstens|hasta|jusqu['’]à|не более(?: чем)?|≤|<=|最多|高达|最大で?",
    Bound.AT_LEAST: r"at least|(?:no|not) (?:less|fewer|lower) than|as (?:little|few|low) as"
    r"|(?:a )?minimum(?: \w+)? (?:of|is)"
    r"|(?:start(?:s|ing)?|begins?) (?:at|from)"
    r"|greater than or equal to|mindestens|al menos|au moins|не менее(?: чем)?|≥|>=|至少|少なくとも",
    Bound.NEARLY: r"nearly|almost|(?:just|slightly|a little) (?:under|below|less than|short of|shy of)|approaching"
    r"|knapp"
    r"|fast|beinahe|nahezu|casi|presque|près de|почти|[将接]?近",
    Bound.UNDER: r"under|below|before(?= (?:the )?age)|(?:less|fewer|lower|smaller|shorter|younger) than"
    r"|weniger als|menos de|moins de"
    r"|(?:менее|меньше)(?: чем)?|<|不到|不足|低于|少于",
    Bound.OVER: r"over|above|beyond|after(?= (?:the )?age)|(?:more|greater|higher|larger|longer|older) than"
    r"|in excess of|exceed(?:s|ed|ing)?"
    r"|surpass(?:es|ed|ing)?|top(?:s|ped|ping)|upwards? of|north of|mehr als|über|más de|plus de|свыше|>|超过?|逾"
    r"|(?:более|больше)(?: чем)?",
    Bound.ABOUT: r"about|around|roughly|approximately|approx\.?|circa|ca\.|c\.|some|close to|near|estimated(?: at"
    r"| to be)?"
    r"|in the region of|on the order of|etwa|rund|ungefähr|unos|unas|cerca de|alrededor de|environ|около|примерно|~|∼"
    r"|≈|aproximadamente|en torno a|quelque|приблизительно|порядка|大?约|約|およそ|ほぼ",
}
_WORDS_BEFORE = re.compile(
    r"(?:(?<![a-zа-я])|(?=[^a-z]))(?:"
    + "|".join(f"(?P<{bound.name}>{words})" for bound, words in _BEFORE.items())
    + r")(?: an?| the| about| around| approximately| roughly|(?: the)? age(?: of)?)?[\s-]*$",
    re.IGNORECASE,
)
_WORDS_AFTER = re.compile(
    r"(?P<AT_LEAST>\+(?!\s?\d)|-plus|(?: \w+)? (?:(?:or|and) (?:more|over|above|higher|greater|older|longer)(?! than"
    r"| \d)"
    r"|at (?:the )?least(?! \w)|minimum\b(?! \w)))"
    r"|(?P<AT_MOST>(?: \w+)? (?:(?:or|and) (?:less|fewer|under|below|lower|younger)(?! than| \d)"
    r"|at (?:the )?most(?! \w)"
    r"|maximum\b(?! \w)))|(?P<ABOUT>(?: \w+)? or so\b|-odd|-ish)",
    re.IGNORECASE,
)
# Chinese and Japanese put these after the figure, or after the word that it counts.
_HAN_WORDS_AFTER = re.compile(
    r"(?P<OVER>[多余])|[\u4e00-\u9fff]{0,2}?(?:(?P<AT_LEAST>以上|余り|を超え)|(?P<AT_MOST>以下|以内)|(?P<UNDER>未満)"
    r"|(?P<NEARLY>近く|弱)|(?P<ABOUT>左右|前後|程度|ほど))"
)
_PHRASAL_VERB = re.compile(rf"\b(?:(?:{_MOVEMENT_VERBS}) up to|hand(?:s|ed|ing)? over)\b", re.IGNORECASE)
_NAMED = re.compile(r" (?:of|that|it|they|[a-z]+ed)\b")
_LOOKBACK = 36


def bound_around(text: str, start: int, end: int) -> tuple[Bound, int]:
    """Return the bound on the figure at `start:end`, and the offset at which the bound's words begin."""
    lead = text[max(0, start - _LOOKBACK) : start].replace("\n", " ")
    before = _WORDS_BEFORE.search(_PHRASAL_VERB.sub("", lead))
    if before and before[0].endswith((" a ", " an ", " the ")) and "-" in text[start : end + 1]:
        before = None  # "under a ten-year contract"
    if before and before.lastgroup in ("OVER", "UNDER") and before[0].endswith(" the ") and _NAMED.match(text, end):
        before = None  # "far above the $7 billion of last year"
    found = _WORDS_AFTER.match(text, end) or _HAN_WORDS_AFTER.match(text, end) or before
    opening = start - len(before[0]) if before else start
    return Bound[found.lastgroup] if found and found.lastgroup else Bound.EXACT, opening
