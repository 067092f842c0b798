"""The numerals with which lists are numbered."""

BULLET = "•"
_ROMAN = dict(
    zip("m cm d cd c xc l xl x ix v iv i".split(), (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), strict=True)
)
_LARGEST_SPELLED = 4_000


def numeral(number: int, style: str) -> str:
    """Write a number in the style whose first numeral is given: 1, 01, a, A, i or I."""
    if style.lower() not in ("a", "i") or not 0 < number < _LARGEST_SPELLED:
        return str(number).zfill(len(style))
    letters = ""
    if style.lower() == "a":
        letters = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    for letter, value in _ROMAN.items() if style.lower() == "i" else ():
        count, number = divmod(number, value)
        letters += letter * count
    return letters.upper() if style.isupper() else letters
