"""Reads the names of competitors from a sentence that lists them."""

import re

from citeproof_contracts.evidence import Quote
from citeproof_market.industry.places import without_places
from citeproof_text.language import ENGLISH
from citeproof_text.terms import function_words, terms_of

_WORD = r"(?:(?:Inc|Corp|Co|Ltd|S\.A|N\.V|St)\.|(?:[A-ZÀ-Þ]|\d+[A-Z]|e[A-Z])[\w’'&+-]*(?:\.com)?)"
_NAME = rf"{_WORD}(?:(?: | & | of |, (?=(?:Inc|Ltd|LLC)\b)){_WORD}| plc\b)*"
_LIST = rf"{_NAME}(?:(?:, | and |, and |; |; and )(?:[Tt]he )?{_NAME})*"
_RIVALS = (
    r"(?:competitors?|rivals?|players?|leaders?|vendors?|companies|brands?|manufacturers?|makers?|producers?|chains?)"
)
_LISTS = (
    # "Our competitors include A and B", "We compete with other clubs, including A".
    re.compile(
        rf"(?i:\b(?:{_RIVALS}|compet\w+)\b[^.;]{{0,100}}?\b(?:includ(?:e|es|ing)|such as|like|are|namely)"
        r"|\b(?:competitor|rival|leader)\b[^.;,]{0,40}? is|\bcompet\w+ (?:\w+ly )?(?:with|against|from)):? "
        rf"(?:[Tt]he )?(?P<names>{_LIST})"
    ),
    # "A and B are among our main competitors", "A leads the market".
    re.compile(
        rf"(?:^|, )(?P<names>{_LIST}),? (?:(?:is|are|remains?|was|were)(?! (?:also )?\w+ed\b)\b[^.;]*?"
        rf"\b(?:{_RIVALS}|largest|biggest|leading)\b"
        r"|(?:leads?|led|dominate[sd]?|follows?|followed|holds?|held)\b[^.;]*?\bmarket\b)"
    ),
)


def competitors_named(quote: Quote) -> list[str]:
    """Return the companies that a sentence lists as competitors or leaders, without the document's own."""
    text, profile = " ".join(quote.quote.split()), quote.context.profile
    own = [terms_of(name) for name in (profile.entity, "Company", *profile.aliases, *profile.parts) if name]
    names = (
        name for pattern in _LISTS for listed in pattern.finditer(text) for name in re.findall(_NAME, listed["names"])
    )
    return [
        name
        for name in dict.fromkeys(name.removeprefix("The ") for name in names)
        if terms_of(without_places(name))
        and name.split()[0].casefold() not in function_words(ENGLISH)
        and not any(terms_of(name.partition("’s")[0]) <= each for each in own)
    ]
