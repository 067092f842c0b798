"""The text of DrawingML, in which Office stores slides, SmartArt and the text boxes of a sheet."""

from lxml.etree import _Element as Element

from citeproof_documents.blocks import one_line
from citeproof_documents.equations import equation_text
from citeproof_documents.list_numerals import numeral
from citeproof_documents.office.fonts import Font
from citeproof_documents.symbols import as_drawn, private_characters_of

_NUMERAL_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


def drawing_paragraphs(element: Element) -> list[str]:
    """Return the paragraphs that have text, each with its number if it is an item of a numbered list."""
    lines = []
    counts: dict[int, int] = {}
    for paragraph in element.iter("{*}p"):
        if not (line := one_line("".join(map(_run_text, paragraph)))):
            continue
        depth = 0 if (properties := paragraph.find("{*}pPr")) is None else int(properties.get("lvl", 0))
        numbering = paragraph.find("{*}pPr/{*}buAutoNum")
        # Any other paragraph ends the lists at its depth and below.
        counts = {at: count for at, count in counts.items() if at < depth + (numbering is not None)}
        if numbering is not None:
            counts[depth] = counts.get(depth, int(numbering.get("startAt", 1)) - 1) + 1
            line = f"{_list_number(counts[depth], numbering.get('type', ''))} {line}"
        lines.append(line)
    return lines


def _list_number(number: int, scheme: str) -> str:
    form = "({})" if scheme.endswith("ParenBoth") else "{})" if scheme.endswith("ParenR") else "{}."
    return form.format(numeral(number, _NUMERAL_STYLES.get(scheme[:7], "1")))


def _run_text(run: Element) -> str:
    if str(run.tag).endswith("}br"):
        return " "
    if str(run.tag).endswith("}m"):
        return equation_text(run)
    text = run.findtext("{*}t") or ""
    style = run.find("{*}rPr")
    for font in run.iterfind("{*}rPr/{*}latin"):
        text = as_drawn(text, font.get("typeface"))
    for font in run.iterfind("{*}rPr/{*}sym"):
        drawn = private_characters_of(font.get("typeface", ""))
        text = "".join(drawn.get(ord(one), one) if one >= "\uf000" else one for one in text)
    if style is None:
        return text
    struck, shift = style.get("strike", "noStrike") != "noStrike", style.get("baseline", "0")[0]
    return Font(struck=struck, raised=shift not in "0-", lowered=shift == "-").show(text)
