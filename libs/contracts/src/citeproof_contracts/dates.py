"""A date as people and programs type it in a field."""

import re
from datetime import date

# How the names of the months start in English, German, French and Spanish.
_MONTHS = "jan|ene f[eé][bv] m[aä]r a[pvb]r ma[yi] jui?n jui?l aug|ao[uû]|ago sep o[ck]t nov d[eéi][cz]".split()
_TIME = re.compile(r"(?i)(?:t|,? +(?:at +)?)\d\d?:\d\d.*|(?<=\d{8})t\d.*")
_WEEKDAY = re.compile(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_EXPECTED = "must be a date, such as 2025-03-04, 4 March 2025, 2025-03 or 2025"


def parse_day(typed: str) -> date | None:
    """Return the day, or None for a blank. A timestamp gives its day, and a year or a month gives its first day.

    Raise ValueError for anything else, and for a date whose day and month could be either way round.
    """
    if not (text := _TIME.sub("", _WEEKDAY.sub("", typed.strip()))):
        return None
    numbers = re.findall(r"[0-9]+", re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", text))
    words = [word for word in re.findall(r"[^\W\d]+", text.lower()) if word not in ("st", "nd", "rd", "th", "of", "de")]
    months = [number for word in words for number, name in enumerate(_MONTHS, 1) if re.match(name, word)]
    years = [number for number in numbers if len(number) == 4]
    others = [int(number) for number in numbers if len(number) < 3]
    if len(years) != 1 or len(numbers) > len(others) + 1 or len(months) != len(words) or len(months + others) > 2:
        raise ValueError(_EXPECTED)
    if len(others) == 2 and numbers[0] != years[0]:
        first, second = others
        # Only day-first countries part a date with full stops.
        if first > 12 or "." in text:
            others = [second, first]
        elif first != second <= 12:
            raise ValueError(
                f"could be day or month first: write {years[0]}-{second:02}-{first:02} or the month's name"
            )
    try:
        return date(int(years[0]), *[*months, *others, 1, 1][:2])
    except ValueError:
        raise ValueError(_EXPECTED) from None
