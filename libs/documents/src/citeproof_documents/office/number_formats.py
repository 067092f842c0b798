"""A spreadsheet's value as its cell displays it, except that digits are not grouped and dates are ISO 8601."""

import operator
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|.', re.IGNORECASE)
_DIGITS = frozenset("0#?")
_SCALE_SUFFIX = re.compile(r"(?i)\s*(?:[kmbt]|mm|mn|bn|mio|mrd|tsd|thousand|[mb]illion|[tkm]eur)\b")
_CONDITION = re.compile(r"\[(<>|[<>]=?|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, "=": operator.eq, "<>": operator.ne, ">=": operator.ge, ">": operator.gt,
}  # fmt: skip
_NO_ARROWS = str.maketrans("", "", "▲▼↑↓")
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


class _Pattern(NamedTuple):
    before: str
    after: str
    power: int = 0
    width: int = 1
    decimals: int | None = None
    optional_decimals: int = 0


def format_cell(value: object, number_format: str = "General", *, scaled: bool = True) -> str:
    """Return the cell's text. Unless `scaled`, a format that drops thousands without naming its unit is ignored."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            # Spreadsheets keep 15 digits; the rest is binary noise.
            return _format_number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), number_format, scaled)
        case datetime():
            return _format_datetime(value, number_format)
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case _:
            return value.isoformat() if isinstance(value, date) else str(value)


def _format_datetime(value: datetime, number_format: str) -> str:
    shown = {token.lower() for token in _TOKEN.findall(number_format)}
    if "y" in shown and "d" not in shown:
        return f"{value:%B %Y}" if "m" in shown else f"{value:%Y}"
    if value.time() == time() or ("d" in shown and "h" not in shown):
        return value.date().isoformat()
    return f"{value.date()} {format_cell(value.time())}"


def _format_number(value: Decimal, number_format: str, scaled: bool) -> str:
    sections = _sections(number_format)
    if words := _chosen_section(sections, value).words:
        return words
    pattern = _chosen_section(sections, value).pattern or _Pattern("", "")
    if pattern.power < 0 and not scaled and not _SCALE_SUFFIX.match(pattern.after):
        pattern = pattern._replace(power=0, decimals=None)
    size = abs(value).scaleb(pattern.power)
    if pattern.decimals is None or not size.is_finite():
        digits = f"{size:f}"
    else:
        whole, _, decimals = f"{size.quantize(Decimal(1).scaleb(-pattern.decimals), context=_WIDE):f}".partition(".")
        fixed = pattern.decimals - pattern.optional_decimals
        digits = f"{whole.zfill(pattern.width)}.{decimals[:fixed]}{decimals[fixed:].rstrip('0')}".rstrip(".")
    text = f"{pattern.before}{digits}{pattern.after}".strip()
    # A format may mark a loss by colour alone, which text cannot show.
    shows_sign = len(sections) > 1 and set("(-−–") & set(text)
    return f"-{text}" if value < 0 and not shows_sign else text


class _Section(NamedTuple):
    condition: re.Match[str] | None
    pattern: _Pattern | None
    # What a section with no digits shows in place of the value, such as "Yes".
    words: str = ""


def _chosen_section(sections: list[_Section], value: Decimal) -> _Section:
    """Return the section that applies to the value. Without conditions, the second is for negative values."""
    if not any(section.condition for section in sections):
        own = sections[1 if value < 0 else 2 if value == 0 else 0 :]
        return own[0] if own and (own[0].words or (value and own[0].pattern)) else sections[0]
    for section in sections:
        if not section.condition or _COMPARISONS[section.condition[1]](value, Decimal(section.condition[2])):
            return section
    return _Section(None, None)


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> list[_Section]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [_Section(_CONDITION.search("".join(tokens)), _pattern(tokens), _words(tokens)) for tokens in sections]


def _words(tokens: list[str]) -> str:
    text = _literal(tokens).strip()
    return text if all(token[0] in '"[\\_* ' for token in tokens) and any(map(str.isalpha, text)) else ""


def _pattern(tokens: list[str]) -> _Pattern | None:
    """Parse one section of a number format. Return None for fractions, exponents and the like: the plain value does."""
    places = [at for at, token in enumerate(tokens) if token in _DIGITS or token.lower() == "general"]
    if not places or {"/", "E", "e", "@"} & set(tokens):
        return None
    first, last = places[0], places[-1]
    number, after = tokens[first - (tokens[first - 1 : first] == ["."]) : last + 1], tokens[last + 1 :]
    # A telephone number's format has text between its digits.
    if _literal([token for token in number if token not in _DIGITS and token.lower() != "general"]).strip():
        return None
    pattern = _Pattern(_literal(tokens[:first]), _literal(after), 2 * tokens.count("%") - 3 * after.count(","))
    if tokens[first] not in _DIGITS:
        return pattern
    whole, _, decimals = "".join(token for token in number if token in _DIGITS or token == ".").partition(".")
    optional = len(decimals) - decimals.count("0")
    return pattern._replace(width=whole.count("0"), decimals=len(decimals), optional_decimals=optional)


def _literal(tokens: list[str]) -> str:
    # An arrow stands for the sign, which the value has anyway.
    shown = (token.translate(_NO_ARROWS) for token in tokens if token[0] not in "_*,.")
    return "".join(re.sub(r'^\[\$([^\]-]*).*|^\[.*|^\\|"', r"\1", token) for token in shown)
