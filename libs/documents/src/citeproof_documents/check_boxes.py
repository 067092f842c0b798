"""Removal of options whose box is not ticked. The author never affirmed them."""

import re

TICKED, UNTICKED = "☒", "☐"
_BOX = re.compile("([☐☑☒])")
_UNTICKED_LINE = re.compile(r"^.*☐.*(?:\n(?![^\n]*[\t☐☑☒])[ \t]*[a-z].*)*\n*", re.MULTILINE)
_TYPED_BOX = re.compile(r"(?m)^([ \t]*(?:[-*+] )?)(?:\[ \]|\[_?\](?= \w)|[□❑◻⬜]\ufe0f?(?= ))")
_TYPED_BUTTON = re.compile(r"(?m)^([ \t]*(?:[-*+] )?)\( \)(?= \w)")
# Elsewhere in a line, brackets are a box only in a Markdown table or beside a ticked one.
_BOXED_LINE = re.compile(r"(?m)^(?=.*\[ \])(?:(?=\|).*\| *\[ \] *\||.*(?<!\w)\[[xX✓]\]).*")
# What stands before the first option, such as a question.
_LEAD_IN = re.compile(r"(?s).*[.:?!]\s+(?=\S)")
_ANSWER = re.compile(r"(?i)\b(?:yes|no|true|false|ja|nein|oui|non|sí)\s*$")


def box(*, ticked: bool) -> str:
    return TICKED if ticked else UNTICKED


def without_unticked(text: str) -> str:
    # A hollow square is also a bullet. It is a box where another one is ticked.
    has_ticks = bool(re.search("[☑☒✅]", text))
    if "( )" in text and re.search(r"\([xX•]\) ", text):
        text = _TYPED_BUTTON.sub(rf"\1{UNTICKED}", text)
    if "[ ]" in text:
        text = _BOXED_LINE.sub(lambda line: re.sub(r"\[[xX✓]\]", TICKED, line[0]).replace("[ ]", UNTICKED), text)
    text = _TYPED_BOX.sub(lambda found: found[1] + UNTICKED if has_ticks or "[" in found[0] else found[0], text)
    return _UNTICKED_LINE.sub(_affirmed, text) if UNTICKED in text else text


def _affirmed(found: re.Match[str]) -> str:
    line = found[0].rstrip("\n")
    ending = found[0][len(line) :]
    cells = line.split("\t")
    if line.startswith("|"):
        cells = _affirmed_cells([cell.strip() for cell in line.strip("| ").split("|")]).split("\t")
        kept = f"| {' | '.join(cells)} |"
    elif len(cells) > 1 and not all(_BOX.search(cell) for cell in cells):
        kept = _affirmed_cells(cells)
    else:
        kept = _affirmed_options(line)
    if any(map(str.isalnum, kept)):
        return kept + ending
    follows_line = found.string[max(found.start() - 2, 0) : found.start()].strip("\n")
    return ending[1:] if follows_line else ""


def _affirmed_options(line: str) -> str:
    """Drop each unticked box with its label. The label follows the box, unless the line shows that it goes first."""
    first, *rest = _BOX.split(line)
    boxes, labels = rest[::2], rest[1::2]
    lead_in, tail = first, ""
    if (answer := _ANSWER.search(first)) or not any(map(str.isalnum, labels[-1])):
        question = _LEAD_IN.match(first) if len(boxes) > 1 else None
        lead_in, tail = first[: answer.start()] if answer else question[0] if question else "", labels[-1]
        options = [label + mark for mark, label in zip(boxes, [first[len(lead_in) :], *labels], strict=False)]
    else:
        options = [mark + label for mark, label in zip(boxes, labels, strict=True)]
    ticked = [option for option in options if UNTICKED not in option]
    # A statement whose options are all left open is not affirmed either.
    return " ".join(" ".join([lead_in, *ticked, tail] if ticked else [tail]).split())


def _affirmed_cells(cells: list[str]) -> str:
    """Blank the unticked options of a table's row. Return "" if it has no tick and nothing but labels."""
    lone = [at for at, cell in enumerate(cells) if _BOX.fullmatch(cell)]
    kept = [_affirmed_options(cell) if UNTICKED in cell else cell for cell in cells]
    # Where labels and boxes alternate, each box has a label of its own. Otherwise the columns name the options.
    if len(lone) > 1 and len(cells) == 2 * len(lone) and lone == list(range(lone[0], len(cells), 2)):
        for at in lone:
            if cells[at] == UNTICKED:
                kept[at - 1 if lone[0] else at + 1] = ""
    # A box beside figures is one more property of the row.
    has_figures = sum(map(bool, kept)) > 1 and any(re.fullmatch(r"\W*\d[\d\W]*", cell) for cell in kept[1:])
    if has_figures and cells[0] != UNTICKED:
        return "\t".join("no" if cell == UNTICKED and len(lone) == 1 else kept[at] for at, cell in enumerate(cells))
    return "\t".join(kept) if any(_BOX.search(cell) for cell in kept) else ""
