"""The words by which a question asks for a figure, an operation, a choice or a table."""

import re

from citeproof_judgement.answers.questions import (
    WH_WORDS,
)
from citeproof_judgement.facts.setting import label_terms


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_MORE = r"more|higher|larger|greater|bigger|faster|better|highest|largest|greatest|biggest|fastest|best|most"
_LESS = r"less|fewer|lower|smaller|slower|worse|lowest|smallest|slowest|worst|least|fewest"
COMPARATIVE = pattern(rf"\b(?<!at )(?<!in )(?:(?P<up>{_MORE})|(?P<down>{_LESS}))\b")
ASKS_FOR_FIGURE = pattern(
    r"\bhow (?:much|many|large|big|high|fast|often)\b|\bwhat (?:percent|share|proportion|portion|fraction|amount)"
    r"|\bwhat(?:['’]s| (?:is|was|are|were|will))\b|^what (?:[\w-]+ ){1,4}(?:does|did|do) "
    r"|^(?:calculate|compute|find|show|give)\b"
)
ASKS_FOR_WORDS = pattern(
    r"^(?:who|when|where)\b|\b(?:called|named|known as|stand for|mean|consist of|comprise|made up of|include|relate to"
    r"|refer to|represent|used for|due to|based on|definition of \w+)\W*$|\b(?:name|purpose|components|nature"
    r"|types?) of\b"
)
WHICH = pattern(
    r"^(?:in |for |during )?(?:which|what|whose)(?: of)?(?: the| its| [\w&]+'s)?(?: fiscal| financial)? "
    r"(?P<noun>[\w-]+)"
)
PERIOD_NOUN = pattern(r"years?|FY|quarters?|months?|periods?")
OPTIONS = pattern(r"(?:[,:;?]|\bfrom)\s(?P<options>(?:[^,:;]{1,40}, )*?[^,:;]{1,60},? or [^,:;]{1,60}?)\W*$")
OPTIONS_AFTER_PREPOSITION = pattern(
    r"\b(?:in|for|at|on) (?P<options>(?:(?! in | for )[^,:;]){1,60} or [^,:;]{1,60}?)\W*$"
)
OPTIONS_AS_SUBJECT = pattern(
    r"(?:did|does|do|has|is|was|were|are) (?P<options>[^,:;]{1,40} or [^,:;]{1,40}?) "
    r"(?=ha(?:ve|d)\b|report|earn|spend|sell|gr[eo]w|score|the \w+e(?:r|st)\b|\w+er\b)"
)
COUNTING = pattern(
    r"\bhow many (?:\w+ ){1,3}.*\b(?:exceed\w*|above|below|(?:more|less|greater|higher|lower) than)\b \W?\d"
)
WHICH_PERIODS = pattern(r"\b(?:which|what|(?P<count>how many(?: of the)?)) (?:fiscal )?(?:years?|quarters?)\b")
LIMIT = pattern(
    r"\b(?:(?P<up>exceed\w*|above|(?:more|greater|higher|larger) than)|(?P<down>below|(?:less|lower|smaller) than)) "
    r"\W{0,2}\d[\d,.]* ?\w*%?"
)
BREAKDOWN = pattern(
    r"\b(?:(?:broken down |split )?by|(?:for|in|of|from) each(?: of its| of the)?|per|across(?: its| the)?) "
    r"(?!the )(?:\w+ )?(?P<noun>segment|division|region|geograph|countr|product|categor|brand|business|market"
    r"|channel)\w*|\bbreakdown of\b"
)
RECENT = pattern(
    r"\b(?:(?:over|in|for|during|across) )?(?:each of )?(?:the )?(?:last|past|previous|latest) (?P<count>\w+) "
    r"(?:fiscal )?(?:years|quarters)\b|\b(?:by|each|every) (?:fiscal )?(?:year|quarter|month)\b"
    r"|\bover (?:time|the years)\b|\btrend\b"
)
AGAINST = pattern(r"\b(?:against|versus|vs\b\.?|(?:compared?|relative) (?:to|with))")
GAP = pattern(
    r"\b(?:than(?! \W?\d+ (?:year|month|day))|beats?|exceed(?:s|ed)?|outperform(?:s|ed)?|trail(?:s|ed)?|lags?)\b"
)
DIFFERENCE = pattern(r"\b(?:difference|gap|differ)\b")
IN_PERCENT = pattern(
    r"%|\bpercent(?:age)?\b(?! points?)|\bper cent\b|\bgrowth\b|\bhow fast\b|\brate of (?:in|de)crease"
)
OF_A_PERCENTAGE = pattern(
    r"(?:change|increase|decrease\)?|difference) (?:in|of|between) (?:the )?(?:percent\w*|%) of|margin %"
)
GROWTH_BASIS = pattern(r"\b(?:comparable|comps?|organic|operational|constant[- ]currency|like-for-like|same-store)\b")
COMPOUND = pattern(r"\bCAGR\b|\bcompound(?:ed)?\b|\bannuali[sz]ed\b")
_SHARE = r"(?:percent(?:age)?|%|share|proportion|portion|fraction)(?: constitution| contribution)?"
SHARE_FORMS = tuple(
    map(
        pattern,
        (
            rf"(?P<part>.+?)\b(?:as an? |in )(?:{_SHARE}|ratio) of (?P<whole>.+)",
            r"\bratio (?:of|between) (?P<part>.+?) (?:to|over|and|against) (?P<whole>.+)",
            r"(?P<part>.+?)[ -]to[ -](?P<whole>.+?) ratio\b",
            rf"\bwhat {_SHARE} of (?P<whole>.+?) (?:c[ao]mes?|is|was|are|were|does|did|do|went|consists?)\b"
            r"(?P<part>.+)",
            rf"{_SHARE}(?:, in percentage,)? of (?P<part>.+) (?:to|over|out of|against|among|within) (?P<whole>.+)",
            rf"{_SHARE} of (?P<part>.+) (?:in|of) (?P<whole>(?:the )?total.+)",
            rf"(?P<part>.+?)['’]s? {_SHARE} of (?P<whole>.+)",
            rf"{_SHARE} of (?P<whole>.+?) (?:from|represented by|attributable to|in|that) (?P<part>.+)",
        ),
    )
)
MEAN = pattern(r"(?<!weighted )(?<!weighted-)\b(?:average|mean)\b")
SUM = pattern(r"\b(?:combined|together|sum|cumulative|total|aggregate|altogether)\b")
EACH = pattern(r"\brespective(?:ly)?\b|\beach\b")
LIST_BREAK = pattern(r",? \b(?:and|plus|as well as)\b|,(?! ?\d)")
SPAN_OF_YEARS = pattern(r" ?(?:through|to|[-–]) ?")
FILLER = pattern(
    r"^(?:\W|\b(?:what|which|how|much|many|is|was|are|were|did|does|do|the|its|of|in|for|by|to|with|and|or|compare|that"
    r"|those|between|respective)\b)+|(?:\W|\b(?:respectively|compare|in|of|for|and|the)\b)*(?<!\))$"
)
HOW_CHANGED = pattern(r"how (?:did|has|have) .*\b(?:change|grow|develop|evolve)")
IS_SENTENCE = pattern(rf"\b(?:{WH_WORDS})\b|^(?:is|are|was|were|do|does|did|has)\b")
HOW_MUCH = pattern(r"\bhow (?:much|many)\b")
GROWS = pattern(r"\bgr[eo]w(?:n|th)?\b|\bfaste")
PLURAL = pattern(r"what (?:were|are)\b")
MEAN_CHANGE = pattern(r"average (?:\w+ )?(?:change|growth|increase)")
RELATIVE_GAP = pattern(r"\bwhat percent(?:age)?\b(?! points)|\bpercent(?:age)? difference")
BY_HOW_MUCH = pattern(r"\bby (?:how|what)\b|\bby\W*$")
RATE = pattern(r"\b(?:growth|annual(?: growth)?) rate\b|\brate of\b|\bhow fast\b|\bon year\b")
SOLD = pattern(r"^how much did .* sell\b")
PREPOSITION = pattern(r"\b(?:in|on|for|at)\b")
OPERATION = pattern(
    r"\b(?:change|increase|decrease|difference|percent(?:age)?|(?:fiscal )?years?(?<!\d year)(?<!\d years))\b"
)
SPEAKER = pattern(r"\b(?:authors|researchers)'?|\baccording to [^,?]+")
REQUEST_TERMS = frozenset(
    label_terms(
        "calculate compute find show give latest paper article express constitute constitution much many respective "
        "proportion portion fraction altogether nominal"
    )
)
# These only say what kind of thing a name stands for, as in "the authors' BM25 system".
CLASSIFIER_TERMS = frozenset(
    label_terms("system model method approach dataset benchmark corpus region country brand arm programme experiment")
)
FORECAST_TERMS = frozenset(label_terms("guidance outlook forecast expect project anticipate guide"))
