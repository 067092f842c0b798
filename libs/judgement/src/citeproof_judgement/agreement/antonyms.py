"""Words for rising, falling and changing."""

import re

from citeproof_judgement.agreement.parsed_sentence import any_word

RISING = any_word(r"""
    increas\w+|rise[sn]?|rising|rose|rais(?:e|es|ed|ing)|grow(?:s|n|ing|th)?|grew|gain(?:s|ed|ing)?|climb(?:s|ed|ing)?
    jump(?:s|ed)?|surg(?:e|es|ed|ing)|soar\w*|expand\w*|expansion|widen\w*|boost\w*|hik(?:e|es|ed)|lift(?:s|ed)|swell\w*
    higher|greater|larger|bigger|longer|heavier|dearer|elevat(?:e|es|ed)|lengthen\w*|prolong\w*|extend(?:s|ed)
    (?<!set )(?<!made )(?<!make )(?<!makes )(?<!sign )(?<!signed )(?<!-)up(?! to\b|-)|upwards?|doubl(?:ed|ing)
    tripl(?:ed|ing)
    accelerat\w+|strengthen\w*|rall(?:ied|ies)|upregulat\w+|enhanc\w+|more(?! than| and| or| recent| information)
    appreciated|recover(?:s|ed|ing)|stronger|firmed|put up|rebound\w*|added|profit\w*|surplus
""")
FALLING = any_word(r"""
    decreas\w+|fall(?:s|en|ing)?|fell|declin(?:e|es|ed|ing)(?! to [a-z]{3,} )|drop(?:s|ped|ping)?|reduc\w+
    lower(?:s|ed|ing)?
    cut(?:s|ting)?|shr[iau]nk\w*|narrow(?:s|ed|ing|er)|contract(?:ed|ion)|slump\w*|plung\w+|plummet\w*|tumbl\w+
    slid(?:e|es)?
    slip(?:s|ped)|dip(?:s|ped)?|s[aiu]nk(?:s|ing)?|weaker|eas(?:ed|ing)|soften\w*|weaken\w*|slash\w*|trim(?:s|med)|shed
    dwindl\w+|diminish\w*
    (?<!shut )(?<!-)down(?!-)|downwards?|smaller|shorter|shorten\w*|lighter|cheaper|fewer(?! than)
    less(?! than| and| or)|halv(?:ed|ing)
    slow(?:s|ed|ing)|downregulat\w+|depreciated|sooner|los(?:e|es|t|ing|s|ses)|deficits?|negative|minus
    sav(?:e|es|ed|ings?)|(?:write|mark)-?(?:down|off)s?
""")
CHANGE = re.compile(
    rf"{RISING.pattern}|{FALLING.pattern}|\b(?:chang|improv|worsen|mov|went|differ|than|ahead|behind|above|below|by\b)",
    re.IGNORECASE,
)
