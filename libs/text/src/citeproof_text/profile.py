"""What a document says about itself: whose it is, what it is called, and which period it reports on."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date

from citeproof_contracts.documents import Content, Document
from citeproof_contracts.evidence import Profile
from citeproof_text.caching import cached_per_document
from citeproof_text.quantities.periods import MONTHS, is_day_first, periods_in

_SUFFIX = (
    r"(?i:Inc\.?|Incorporated|Corp\.?|Corporation|Company|Co\.|Ltd\.?|Limited|LLC|L\.P\.|plc|Holdings?|Group"
    r"|Cooperative|AG|SE|S\.A\.|N\.V\.|GmbH)"
)
_WORD = r"(?:[A-Z][\w’'&-]*(?:\.[Cc]om)?|\d+[A-Za-z]\w*)"
_NAME = rf"{_WORD}(?: (?:{_WORD}|&|of)){{0,4}}?"
_COMPANY = re.compile(rf"(?<![\w’'&-])({_NAME}(?:,? {_SUFFIX}(?!\w))+)")
_ENDS_WITH_COMPANY = re.compile(rf"{_COMPANY.pattern}[^()\n]{{0,70}}$")
_SUFFIXES = re.compile(rf"(?:,? {_SUFFIX})+$")
_REGISTRANT = re.compile(
    r"^[# ]*([^\n\t]{3,80}?)\s+\(Exact name of (?:registrant|(?:small business )?issuer)", re.IGNORECASE | re.MULTILINE
)
_DEFINITION = re.compile(
    r"\([^()]{0,100}[“\"](?:the )?(?:Company|Corporation|Group|we|us|our),?[”\"][^()]{0,100}\)", re.I
)
_QUOTED = re.compile(rf"[“\"]({_WORD}(?: {_WORD}){{0,3}}),?[”\"]")
_TITLED = re.compile(
    rf"^[# ]*({_NAME})(?:['’]s)?,? (?i:announces|reports|(?:annual|interim|quarterly|half-year) (?:report|results)"
    r"|form 10-[KQ])\b(?!(?<=s)[:.,])",
    re.MULTILINE,
)
_TICKER = re.compile(r"\((?i:NYSE|Nasdaq|LSE|TSX|ASX)[\w ]{0,10}: ?([A-Z.]{1,6})\)")
_LISTED = re.compile(rf"(?<![\w’'&-])({_NAME}(?:,? {_SUFFIX})*) (?={_TICKER.pattern})")
_FIRST_PERSON = re.compile(r"\b(?:[Tt]he (?:Company|Corporation|Group)|[Ww]e|[Oo]ur)\b")
_GENERIC = frozenset("the company corporation group we us our registrant parent bank a an in our of".split())
_PART = re.compile(
    rf"\b(?:the|our|its|The|Our) ({_WORD}(?: (?:{_WORD}|&|and)){{0,4}}) (?:reportable |operating "
    r"|business )?(?:[Ss]egment|[Dd]ivision)\b(?!s| [IV\d])"
)
_PERIOD_ENDED = re.compile(
    r"(?:(three|six|nine|twelve|\d\d?)[ -](months?|weeks?)(?: periods?)?"
    r"|(year|quarter(?:ly period)?)s?)(?: of \w+ \d{4},)? "
    r"end(?:ed|ing) ?([a-z]+ \d\d?, ?\d{4}|\d\d? [a-z]+ \d{4})",
    re.IGNORECASE,
)
_MONTH_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "year": 12, "quarter": 3, "quarterly period": 3}
_FISCAL_YEAR = re.compile(r"\b(?:fiscal(?: year)? |FY ?)(20\d\d)\b", re.IGNORECASE)
_REPORT_TITLE = re.compile(r"results|earnings|(?:annual|interim|quarterly) report|10-?[KQ]\b", re.IGNORECASE)
_FORM = re.compile(r"\bFORM (10-[KQ]|20-F|8-K)\b", re.IGNORECASE)
_SCALE = re.compile(r"\bin (thousands|millions|billions)\b", re.IGNORECASE)
_SCALES = {"thousands": 10**3, "millions": 10**6, "billions": 10**9}
_COVER = 6_000
_SAMPLE = 500_000


@cached_per_document
def profile_of(document: Document) -> Profile:
    return read_profile(document)


def read_profile(content: Content) -> Profile:
    """Read the profile from the title and the text. An entity that a user has named replaces the one that they show."""
    text = content.text[:_SAMPLE]
    entity, aliases = _entity(content.title, text)
    if content.entity:
        is_same = short_name(content.entity).casefold() in map(str.casefold, (short_name(entity), *aliases))
        known = dict.fromkeys((short_name(content.entity), *((entity, *aliases) if is_same else ())))
        entity, aliases = content.entity, tuple(alias for alias in known if alias != content.entity)
    parts = Counter(_PART.findall(text)) if "egment" in text or "ivision" in text else Counter()
    scales = Counter(word.lower() for word in _SCALE.findall(text))
    return Profile(
        entity=entity,
        aliases=aliases,
        parts=tuple(
            part for part, _ in parts.most_common(12) if not _GENERIC & set(re.split(r"[ '’]", part.casefold()))
        ),
        scale=_SCALES[scales.most_common(1)[0][0]] if scales else None,
        day_first=is_day_first(text) if "/" in text else None,
        **_period(content.title, text),
    )


def filing_title(content: Content) -> str | None:
    """Return a title such as "Harlow Inc., Form 10-K for 2024", if the document is a filing with a cover page."""
    form, profile = _FORM.search(content.text[:_COVER]), read_profile(content)
    if not (form and profile.entity):
        return None
    quarter = f"Q{profile.quarter} " if profile.quarter else ""
    return f"{profile.entity}, Form {form[1].upper()}" + (
        f" for {quarter}{profile.fiscal_year}" if profile.fiscal_year else ""
    )


def short_name(name: str) -> str:
    """Return a company's name without "The" and its legal form."""
    return _SUFFIXES.sub("", re.sub(r"^(?i:the) ", "", name))


def _entity(title: str, text: str) -> tuple[str, tuple[str, ...]]:
    cover = f"{title}\n{text[:_COVER]}"
    defined = list(_defined_names(text))
    titled = [found[1] for found in [_TITLED.search(cover[: len(title) + 600])] if found]
    names = [*_REGISTRANT.findall(cover)[:1], *(name for name, _ in defined[:1])]
    if not names and (listed := _LISTED.search(cover)):
        names = [listed[1]]
    if not names and (titled or len(_FIRST_PERSON.findall(text)) >= 10):
        names = _most_named_company(text, titled)
    names = [name for name in (*names, *titled) if short_name(name).casefold() not in _GENERIC]
    if not names:
        return "", ()
    entity = names[0].title() if names[0].isupper() and " " in names[0] else names[0]
    short = [alias for name, each in defined if name.casefold()[:5] == entity.casefold()[:5] for alias in each]
    aliases = [*map(short_name, (entity, *titled)), *short, *_TICKER.findall(cover)[:1], *_initials(entity)]
    return entity, tuple(
        alias for alias in dict.fromkeys(aliases) if alias != entity and alias.casefold() not in _GENERIC
    )


def _initials(entity: str) -> list[str]:
    """Return the initials that a long name usually goes by, as "Harlow & Dean" does by "H&D"."""
    words = [word for word in short_name(entity).split() if word != "of"]
    return ["".join(word[0] for word in words)] if len(words) > 2 else []


def _defined_names(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each company that is defined as in `Harlow Inc. ("Harlow" or the "Company")`, with its short names."""
    for definition in _DEFINITION.finditer(text):
        if named := _ENDS_WITH_COMPANY.search(text[max(0, definition.start() - 130) : definition.start()]):
            # A heading or an earlier word may have run into the name, which its other uses show.
            words = named[1].split()
            options = [" ".join(words[start:]) for start in range(len(words) - 1) if words[start][0].isalnum()]
            options = [
                name
                for name in options
                if short_name(name).casefold() not in _GENERIC and not _SUFFIXES.fullmatch(f" {name}")
            ]
            options = options or [named[1]]
            most = text.count(options[-1])
            yield next(name for name in options if 2 * text.count(name) >= most), _QUOTED.findall(definition[0])


def _most_named_company(text: str, titled: list[str]) -> list[str]:
    """A title names the entity, unless it gives only a ticker."""
    if titled and not titled[0].isupper():
        return []
    names = [name for name in _COMPANY.findall(text) if short_name(name).casefold() not in _GENERIC and " " in name]
    if titled:
        # A supplier or a rival may be named in full more often than the company itself.
        names = [name for name in names if re.match(".*".join(map(re.escape, titled[0])), name, re.I)] or names
    counts = Counter(short_name(name).casefold() for name in names)
    for short, count in counts.most_common(1):
        if count >= (1 if titled else 3):
            return [min((name for name in names if short_name(name).casefold() == short), key=str.isupper)]
    return []


def _period(title: str, text: str) -> dict[str, object]:
    lengths: dict[date, Counter[int]] = {}
    for count, unit, word, written in _PERIOD_ENDED.findall(text):
        if day := _parse_day(written):
            number = _MONTH_COUNTS.get((count or word).lower()) or int(count)
            lengths.setdefault(day, Counter())[round(number / 13) * 3 if unit.lower().startswith("w") else number] += 1
    titled = _period_of_title(f"{title}\n{text[:2000]}")
    if not lengths:
        return titled
    most = max(counts.total() for counts in lengths.values())
    end = max(day for day, counts in lengths.items() if 4 * counts.total() >= most)
    counts = lengths[end]
    annual = 3 * counts[12] >= counts.total() or bool(re.search(r"\b10-K\b", f"{title} {text[:600]}"))
    quarter = (
        None
        if annual
        else max((months // 3 for months in (3, 6, 9) if 8 * counts[months] >= counts.total()), default=1)
    )
    year, month = divmod(end.year * 12 + end.month - 1 - (end.day <= 10) + (4 - (quarter or 4)) * 3, 12)
    # A year that ends in January or February is often named after the calendar year that it mostly covers.
    named = Counter(map(int, _FISCAL_YEAR.findall(text)))
    earlier = month < 2 and named[year - 1] > 1.5 * named[year]
    if titled.get("quarter") and titled["quarter"] != (quarter or 4):
        return titled
    return {"period_end": end, "quarter": quarter, "fiscal_year": year - earlier}


def _period_of_title(opening: str) -> dict[str, object]:
    for line in (*opening.split("\n"), *re.findall(r"results for (?:the |its )?[\w -]{8,40}", opening)):
        periods = periods_in(line.replace("_", " ")) if _REPORT_TITLE.search(line) and len(line) < 160 else ()
        if year := next((period.year for period in periods if period.year and not period.day), None):
            return {"fiscal_year": year, "quarter": next((each.quarter for each in periods if each.quarter), None)}
    return {}


def _parse_day(written: str) -> date | None:
    words = written.lower().replace(",", " ").split()
    month = next((MONTHS[word] for word in words if word in MONTHS), None)
    day, year = (int(word) for word in words if word.isdecimal())
    try:
        return date(year, month or 0, day)
    except ValueError:
        return None
