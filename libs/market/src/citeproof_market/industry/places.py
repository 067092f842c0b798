"""Finds the countries and regions that a text names, so that one market's figure is not mistaken for another's."""

import re
from functools import cache

from babel import Locale

WORLD = "the world"

# Each place's names and adjectives that `_ENDINGS` does not produce.
_IRREGULAR = {
    WORLD: "global,globally,worldwide,world,international",
    "United States": "US,U.S.,USA,American,America",
    "United Kingdom": "UK,U.K.,Britain,Great Britain,British,Britons",
    "European Union": "EU",
    "North America": "North American",
    "Asia-Pacific": "Asia-Pacific,Asia Pacific,APAC",
    "Middle East": "Middle East",
    "Europe": "European",
    "France": "French",
    "Germany": "German",
    "Netherlands": "Dutch",
    "Spain": "Spanish",
    "Switzerland": "Swiss",
    "Sweden": "Swedish",
    "Denmark": "Danish",
    "Finland": "Finnish",
    "Norway": "Norwegian",
    "Poland": "Polish",
    "Ireland": "Irish",
    "Greece": "Greek",
    "Portugal": "Portuguese",
    "Belgium": "Belgian",
    "Italy": "Italian",
    "Canada": "Canadian",
    "Mexico": "Mexican",
    "China": "Chinese",
    "Thailand": "Thai",
    "Türkiye": "Turkey,Turkish",
}
# A place name followed by one of these is part of the name of a currency or an institution.
_NO_PLACE = r" ?\$| dollars?| (?:Bank|Trade|Health|Economic|Monetary|Energy Agency)\b"
_ENDINGS = ("", "n", "ian", "ese", "i")


@cache
def _places() -> dict[str, str]:
    known = {
        name + ending: name for name in Locale("en").territories.values() if name[0].isupper() for ending in _ENDINGS
    }
    spellings = {spelling: place for place, spellings in _IRREGULAR.items() for spelling in spellings.split(",")}
    peoples = {f"{name}s": place for name, place in (known | spellings).items() if name.endswith("an")}
    return peoples | known | spellings | {spelling.capitalize(): WORLD for spelling in _IRREGULAR[WORLD].split(",")}


@cache
def _pattern() -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(_places(), key=len, reverse=True)))
    return re.compile(rf"(?<!\w)({names})(?:['’]s)?(?![\w$]|{_NO_PLACE})")


def places_in(text: str) -> list[str]:
    return list(dict.fromkeys(_places()[name] for name in _pattern().findall(text)))


def without_places(text: str) -> str:
    return _pattern().sub("", text)


def canonical_place(region: str) -> str:
    """Return the name that `places_in` uses for a region that a user typed. An unknown region is returned unchanged."""
    return next((found[0] for each in (region, region.title(), region.upper()) if (found := places_in(each))), region)
