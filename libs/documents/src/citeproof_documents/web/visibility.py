"""Removal of text that a visitor would not see. It is not evidence, and it is where prompt injections hide."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cssselect import HTMLTranslator, SelectorError, parse
from lxml.etree import XPathError
from lxml.html import HtmlElement
from PIL.ImageColor import getrgb

from citeproof_documents.web.typography import apply_typography, keep_one_copy_of_equations

Style = dict[str, str]

_UNSHOWN_TAGS = {
    *("head", "title", "script", "style", "template", "noscript", "iframe", "object", "svg", "canvas", "audio"),
    *("video", "datalist", "button", "rp", "rt", "annotation", "ix:header"),
}
_STRIKING_TAGS = ("del", "s", "strike")
# Their rules usually sit in style sheets that are not saved with the page.
_HIDING_CLASSES = {
    *("hidden", "hide", "d-none", "invisible", "is-hidden"),
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"),
}
_STRIKING_CLASSES = {"line-through", "text-decoration-line-through", "strikethrough", "strike", "strikeout"}
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_DECLARATION = re.compile(
    r"(?<![\w-])(display|(?:content-)?visibility|opacity|font(?:-size|-family)?|text-decoration(?:-line)?|vertical-align|color|background(?:-color|-image)?"
    r"|(?:margin-)?(?:left|top)|right|bottom|text-indent|(?:max-)?(?:height|width)|overflow(?:-[xy])?|clip|clip-path"
    r"|transform|filter|animation|--[\w-]+)\s*:\s*([^;]+)"
)
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_IMPORTANT = re.compile(r"\s*!\s*important")
_NEAR_ZERO = re.compile(r"(?:0*\.?0+|[01](?:\.\d+)?p[xt]|0?\.0\d*(?:r?em)?|0?\.1r?em)(?:[a-z]*|%)")
_FONT_SIZE = re.compile(r"(?<!\S)(?:0|[\d.]+(?:p[xt]|r?em|%))(?=[/\s])")
_RGB = re.compile(r"rgba?\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)(?:[\s,/]+(\d*\.?\d+)(%?))?\s*\)")
_MIN_TEXT_ALPHA = 15
_DISTANCE = r"(?:(?:\d{4,}|999)[\d.]*[a-z]+|\d{3,}(?:r?em|v[wh]))"
_FAR_NEGATIVE = re.compile(f"-{_DISTANCE}")
_FAR_AWAY = re.compile(f"-?{_DISTANCE}")
_CLIPPED = re.compile(
    r"rect\((?:\s*[01](?:px)?\s*,?){4}\)|inset\((?:50|100)%\)|(?:scale[xy]?|circle|opacity)\(0(?:px|%)?\)"
    rf"|translate\w*\([^)]*-{_DISTANCE}[^)]*\)"
)
_RUPEE = re.compile(r"(?i)rupee")
_SELECTOR_NAME = re.compile(r"[.#][\w-]+")
_WHITE, _CLEAR = (255, 255, 255), (0, 0, 0, 0)
# Light text here most likely stands on a banner that an unsaved style sheet draws.
_BANNERS = frozenset(["h1", "h2", "h3", "th", "thead", "header"])


class _InheritedStyle(NamedTuple):
    visible: bool = True
    legible: bool = True
    text_colour: tuple[int, ...] | None = None
    background: tuple[int, ...] | None = _WHITE
    variables: Mapping[str, str] = {}
    font: str = ""

    @property
    def shows(self) -> bool:
        if self.text_colour and min(self.text_colour[3:], default=255) < _MIN_TEXT_ALPHA:
            return False
        blends = (
            self.text_colour
            and self.background
            and all(abs(a - b) < 12 for a, b in zip(self.text_colour, self.background, strict=False))
        )
        return self.visible and self.legible and not blends


def drop_hidden(root: HtmlElement) -> None:
    keep_one_copy_of_equations(root)
    styles = _cascade(root)
    pending = [(root, _InheritedStyle())]
    while pending:
        element, inherited = pending.pop()
        style = _merge_styles(styles.get(element, {}), _declarations(_COMMENT.sub("", element.get("style", ""))))
        if defined := {name: value for name, value in style.items() if name.startswith("--")}:
            inherited = inherited._replace(variables={**inherited.variables, **defined})
        style = {name: _resolved(value, inherited.variables) for name, value in style.items()}
        # A page may hide all of itself until its scripts have run.
        whole = element.tag in ("html", "body")
        if not whole and _is_removed(element, style):
            element.drop_tree()
            continue
        if not whole and _is_struck(element, style):
            # The element stays, since a cell keeps its column and an item its number.
            element.text = None
            del element[:]
            continue
        state = _inherit(inherited, element, style)
        state = state._replace(visible=True) if whole else state
        if not state.shows:
            element.text = None
            for child in element:
                child.tail = None
        apply_typography(element, style, state.font)
        # Last child first: dropping an element hands its tail to the one before it.
        pending += ((child, state) for child in element)


def _is_struck(element: HtmlElement, style: Style) -> bool:
    decoration = style.get("text-decoration-line", style.get("text-decoration", ""))
    is_named_so = not _STRIKING_CLASSES.isdisjoint(element.get("class", "").split())
    return "line-through" in decoration or is_named_so or element.tag in _STRIKING_TAGS


def _is_removed(element: HtmlElement, style: Style) -> bool:
    classes = element.get("class", "")
    by_default = (
        element.get("hidden") not in (None, "until-found")
        or (element.tag == "dialog" and element.get("open") is None)
        or (not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes))
    )
    if element.tag in _UNSHOWN_TAGS or style.get("display", "none" if by_default else "") == "none":
        return True

    def has(pattern: re.Pattern[str], *names: str) -> bool:
        return any(pattern.fullmatch(style[name]) for name in names if name in style)

    cut_off = any(style.get(name) in ("hidden", "clip") for name in ("overflow", "overflow-x", "overflow-y"))
    return bool(style) and (
        (has(_NEAR_ZERO, "opacity") and "animation" not in style)
        or (has(_NEAR_ZERO, "height", "max-height", "width", "max-width") and cut_off)
        or has(_FAR_NEGATIVE, "left", "top", "text-indent", "margin-left", "margin-top")
        or has(_FAR_AWAY, "right", "bottom")
        or has(_CLIPPED, "clip", "clip-path", "transform", "filter")
        or style.get("content-visibility") == "hidden"
    )


def _inherit(state: _InheritedStyle, element: HtmlElement, style: Style) -> _InheritedStyle:
    if visibility := style.get("visibility"):
        state = state._replace(visible=visibility not in ("hidden", "collapse"))
    if size := style.get("font-size") or "".join(_FONT_SIZE.findall(style.get("font", ""))[:1]):
        state = state._replace(legible=not _NEAR_ZERO.fullmatch(size))
    if family := style.get("font-family") or element.get("face") or "".join(_RUPEE.findall(element.get("class", ""))):
        state = state._replace(font=family.partition(",")[0].strip("\"' "))
    if element.tag in _BANNERS or style.get("background-image", "none") != "none":
        state = state._replace(background=None)
    background = style.get("background-color") or style.get("background") or element.get("bgcolor")
    if background and background not in ("none", "inherit") and (colour := _colour(background)) != _CLEAR:
        state = state._replace(background=colour if colour and colour[3:] in ((), (255,)) else None)
    if text_colour := style.get("color") or element.get("color"):
        state = state._replace(text_colour=_colour(text_colour))
    return state


def _colour(value: str) -> tuple[int, ...] | None:
    if found := _RGB.fullmatch(value):
        *channels, alpha, percent = found.groups()
        return (*map(int, channels), round(float(alpha or 1) * (2.55 if percent else 255)))
    try:
        return getrgb("#0000" if value == "transparent" else value)
    except ValueError:
        return None


def _declarations(text: str) -> Style:
    return {name: value.strip() for name, value in _DECLARATION.findall(text.lower())}


def _merge_styles(earlier: Style, later: Style) -> Style:
    """Apply later declarations over earlier ones. Only an !important one overrides another."""
    return earlier | {name: value for name, value in later.items() if "!" in value or "!" not in earlier.get(name, "")}


def _resolved(value: str, variables: Mapping[str, str]) -> str:
    value = _VARIABLE.sub(lambda used: variables.get(used[1], used[2] or "unknown").strip(), value)
    return _IMPORTANT.sub("", value)


def _cascade(root: HtmlElement) -> dict[HtmlElement, Style]:
    """Return each element's style from the page's own style sheets, applying the most specific rule last."""
    sheets = [sheet.text or "" for sheet in root.iter("style") if sheet.get("media") != "print"]
    if not sheets:
        return {}
    names = {f".{name}" for classes in root.xpath("//@class") for name in classes.split()}
    names |= {f"#{name}" for name in root.xpath("//@id")}
    matches = []
    for selectors, style in (rule for sheet in sheets for rule in _rules(sheet)):
        # Most rules of a site's sheet name classes that this page lacks, and a query for each would take seconds.
        for text in selectors.split(","):
            if names.issuperset(_SELECTOR_NAME.findall(text.partition(":not(")[0])):
                matches += [(specificity, found, style) for specificity, found in _select(root, text)]
    styles: dict[HtmlElement, Style] = defaultdict(dict)
    for _, elements, style in sorted(matches, key=lambda match: match[0]):
        for element in elements:
            styles[element] = _merge_styles(styles[element], style)
    return styles


def _select(root: HtmlElement, text: str) -> list[tuple[tuple[int, int, int], list[HtmlElement]]]:
    try:
        selectors = [selector for selector in parse(text) if not selector.pseudo_element]
        return [(one.specificity(), root.xpath(HTMLTranslator().selector_to_xpath(one))) for one in selectors]
    except (SelectorError, XPathError):
        return []


def _rules(sheet: str) -> Iterator[tuple[str, Style]]:
    """Yield (selectors, style) for each rule. A rule for only some screens can show an element but cannot hide it."""
    opened: list[str] = []
    pieces = re.split(r"([{}])", _COMMENT.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            opened.append(text.rpartition(";")[2].strip())
        elif opened:
            selectors, style = opened.pop(), _declarations(text)
            conditions = [rule for rule in opened if not re.fullmatch(r"@layer.*|@media\s+(screen|all)", rule)]
            if not conditions and style:
                yield selectors, style
            elif not style.get("display", "none").startswith("none") and not any(
                "print" in rule for rule in conditions
            ):
                yield selectors, {"display": style["display"]}
