"""Fonts that draw other characters than their codes say: Symbol, Wingdings and the rupee fonts."""

import re

# Such fonts are addressed both by plain codes and by the same codes in the private use area.
_PRIVATE_USE = 0xF000


def _table(characters: dict[int, str]) -> dict[int, str]:
    return characters | {_PRIVATE_USE + code: character for code, character in characters.items()}


_SYMBOL = _table(
    dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x20))
    | dict(enumerate("‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼", 0x60))
    | dict(enumerate("ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA1))
    | dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xC0))
    | {0xF1: "〉", 0xF2: "∫"}
)
_WINGDINGS = _table(
    dict.fromkeys(b"opqr\xa8", "☐")
    | dict.fromkeys(b"ln\x9f\xa7\xd8v", "•")
    | {0x78: "☒", 0xFD: "☒", 0xFE: "☑", 0xFB: "✗", 0xFC: "✓", 0xDF: "←", 0xE0: "→", 0xE1: "↑", 0xE2: "↓"}
)
_WINGDINGS_2 = _table({0xA3: "☐", 0x2A: "☐", 0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒"})
# What the private codes mean where the font's name is lost, as in pasted text. A hollow square may be a box.
_LIKELIEST = {_PRIVATE_USE + code: _SYMBOL[code] for code in b"%+<=>m\xa3\xb0\xb1\xb3\xb4\xbb"}
_BOXES = {0xF06F: "□", 0xF0A8: "□", 0xF0FD: "☒", 0xF0FE: "☑"}
# The same code is a list's dash.
_PRIVATE = re.compile("\uf02d(?=\\d)|[\uf020-\uf02c\uf02e-\uf0ff]")
_SYMBOL_FIELD = re.compile(r"""\s*SYMBOL +(0x[\da-fA-F]{1,4}|\d{1,5})\b(?:.*?\\f *"?([^"\\{}]+))?""")
_FONTS = {
    re.compile(r"(?i)(?:^|\+)(?:symbol(?:mt|\d)?(?:$|[,-])|standardsym)"): _SYMBOL,
    re.compile(r"(?i)wingdings[ -]?2"): _WINGDINGS_2,
    re.compile(r"(?i)wingdings(?![ -]?3)"): _WINGDINGS,
    re.compile(r"(?i)webdings"): _table({0x61: "✓", 0x63: "☐", 0x72: "✗"}),
    re.compile(r"(?i)rupee|rupakara|foradian"): {ord("`"): "₹"},
    re.compile(r"(?i)itf.?rupee"): dict.fromkeys(range(ord("A"), ord("Z") + 1), "₹") | {ord("`"): "₹"},
}


def characters_of(font: str | None) -> dict[int, str]:
    """Return what the font draws for each code that it redefines, as a table for `str.translate`."""
    return next((table for name, table in reversed(_FONTS.items()) if name.search(font)), {}) if font else {}


def as_drawn(text: str, font: str | None) -> str:
    """Return the characters that a reader sees when the text is set in this font."""
    return text.translate(characters_of(font))


def symbol_of_field(instruction: str) -> str:
    """Return the character that one of Word's SYMBOL fields draws, or "" for any other field."""
    if not (field := _SYMBOL_FIELD.match(instruction)):
        return ""
    return as_drawn(chr(int(field[1], 16 if "x" in field[1] else 10)), (field[2] or "").strip())


def private_characters_of(font: str) -> dict[int, str]:
    """Return the table for text whose Symbol font may already be translated, as in a PDF."""
    # LibreOffice prints the text of Symbol and of Wingdings in OpenSymbol, under their own codes.
    table = _SYMBOL if "OpenSymbol" in font else characters_of(font)
    if table is not _SYMBOL:
        return table
    untranslated = {code: drawn for code, drawn in table.items() if not 0x80 <= code < _PRIVATE_USE}
    return untranslated | _BOXES if "OpenSymbol" in font else untranslated


def with_private_symbols(text: str) -> str:
    """Translate the private codes of a font of symbols that is not named."""
    return _PRIVATE.sub(lambda code: code[0].translate({0xF02D: "−"} | _LIKELIEST | _BOXES), text)
