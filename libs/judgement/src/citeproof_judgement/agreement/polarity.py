"""Words that negate. Whether two sentences agree in polarity is for the judge to say."""

from citeproof_judgement.agreement.parsed_sentence import any_word, parse_sentence

NEGATION = any_word(r"""
    not(?! only| just| merely| least| until| to mention| more than| less than| exceed)|\w+n['’]t|cannot|never|neither
    nor
    no(?! (?:more|less|fewer|later|earlier) than|\. ?\d| ?\d| doubt| matter| wonder|,)|none|nobody|nothing
    fail(?:s|ed|ing)? to|unable to|refus(?:es|ed) to|declined to|yet to|rul(?:es|ed) out|exempt(?:ed)? from|exempts
    stopped short of|free of|tested negative|nicht|kein\w{0,2}|nunca|не
""")


def is_negated(text: str, offset: int) -> bool:
    """Return whether a negation stands before the offset, in the same clause."""
    return bool(NEGATION.search(text, parse_sentence(text).clause_at(offset)[0], offset))
