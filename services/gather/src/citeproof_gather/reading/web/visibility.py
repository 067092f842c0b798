"""Text that a reader of the page would not see is no evidence, and is where instructions to models hide."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cssselect import HTMLTranslator, SelectorError, parse
from lxml.etree import XPathError
from lxml.html import HtmlElement
from PIL.ImageColor import getrgb

Style = dict[str, str]

_UNSHOWN_TAGS = frozenset(
    [
        "head",
        "title",
        "script",
        "style",
        "template",
        "noscript",
        "iframe",
        "object",
        "svg",
        "canvas",
        "audio",
        "video",
        "select",
        "datalist",
        "textarea",
        "button",
        "rp",
        "rt",
        "annotation",
        "ix:header",
    ]
)
# Their rules usually sit in style sheets that are not saved with the page.
_HIDING_CLASSES = frozenset(
    [
        "hidden",
        "hide",
        "d-none",
        "invisible",
        "is-hidden",
        "sr-only",
        "visually-hidden",
        "visuallyhidden",
        "screen-reader-text",
    ]
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|opacity|font-size|color|background(?:-color|-image)?|left|top|text-indent"
    r"|margin-left|(?:max-)?height|width|overflow|clip|clip-path|transform|animation)\s*:\s*([^;]+)"
)
_NOTHING = re.compile(r"(?:0*\.?0+|[01](?:\.\d+)?p[xt]|0?\.0\d*(?:r?em)?)(?:[a-z]*|%)")
_FAR_AWAY = re.compile(r"-(?:\d{4,}|999)[\d.]*[a-z]+|-\d{3,}(?:r?em|vw)")
_CLIPPED = re.compile(r"rect\((?:\s*[01](?:px)?\s*,?){4}\)|inset\((?:50|100)%\)|scale\(0\)")
_SELECTOR_NAME = re.compile(r"[.#][\w-]+")
_WHITE = (255, 255, 255)
# Light text here most likely stands on a banner that an unsaved style sheet draws.
_BANNERS = frozenset(["h1", "h2", "h3", "th", "thead", "header"])


class _Inherited(NamedTuple):
    visible: bool = True
    legible: bool = True
    ink: tuple[int, ...] | None = None
    paper: tuple[int, ...] | None = _WHITE

    @property
    def shows(self) -> bool:
        if self.ink and self.ink[3:] == (0,):
            return False
        blends = self.ink and self.paper and all(abs(a - b) < 12 for a, b in zip(self.ink, self.paper, strict=False))
        return self.visible and self.legible and not blends


def drop_hidden(root: HtmlElement) -> None:
    styles = _cascade(root)
    pending = [(root, _Inherited())]
    while pending:
        element, inherited = pending.pop()
        style = styles.get(element, {}) | _declarations(element.get("style", ""))
        # A page may hide all of itself until its scripts have run.
        whole = element.tag in ("html", "body")
        if not whole and _is_removed(element, style):
            element.drop_tree()
            continue
        state = _inherit(inherited, element, style)
        state = state._replace(visible=True) if whole else state
        if not state.shows:
            element.text = None
            for child in element:
                child.tail = None
        # Last child first: dropping an element hands its tail to the one before it.
        pending += ((child, state) for child in element)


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

    return bool(style) and (
        (has(_NOTHING, "opacity") and "animation" not in style)
        or (has(_NOTHING, "height", "max-height", "width") and style.get("overflow") == "hidden")
        or has(_FAR_AWAY, "left", "top", "text-indent", "margin-left")
        or has(_CLIPPED, "clip", "clip-path", "transform")
    )


def _inherit(state: _Inherited, element: HtmlElement, style: Style) -> _Inherited:
    if visibility := style.get("visibility"):
        state = state._replace(visible=visibility not in ("hidden", "collapse"))
    if size := style.get("font-size"):
        state = state._replace(legible=not _NOTHING.fullmatch(size))
    if element.tag in _BANNERS or style.get("background-image", "none") != "none":
        state = state._replace(paper=None)
    paper = style.get("background-color") or style.get("background") or element.get("bgcolor")
    if paper and paper not in ("none", "transparent", "inherit"):
        state = state._replace(paper=_colour(paper))
    if ink := style.get("color") or element.get("color"):
        state = state._replace(ink=_colour(ink))
    return state


def _colour(value: str) -> tuple[int, ...] | None:
    try:
        return getrgb("#0000" if value == "transparent" else value)
    except ValueError:
        return None


def _declarations(text: str) -> Style:
    return {name: value.replace("!important", "").strip() for name, value in _DECLARATION.findall(text.lower())}


def _cascade(root: HtmlElement) -> dict[HtmlElement, Style]:
    """What the page's own style sheets say of each element, the most specific rule last."""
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
            styles[element] |= style
    return styles


def _select(root: HtmlElement, text: str) -> list[tuple[tuple[int, int, int], list[HtmlElement]]]:
    try:
        selectors = [selector for selector in parse(text) if not selector.pseudo_element]
        return [(one.specificity(), root.xpath(HTMLTranslator().selector_to_xpath(one))) for one in selectors]
    except (SelectorError, XPathError):
        return []


def _rules(sheet: str) -> Iterator[tuple[str, Style]]:
    """A rule for some screens only can show an element, and cannot hide it."""
    opened: list[str] = []
    pieces = re.split(r"([{}])", re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->", "", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            opened.append(text.rpartition(";")[2].strip())
        elif opened:
            selectors, style = opened.pop(), _declarations(text)
            conditions = [rule for rule in opened if not re.fullmatch(r"@layer.*|@media\s+(screen|all)", rule)]
            if not conditions and style:
                yield selectors, style
            elif style.get("display", "none") != "none" and not any("print" in rule for rule in conditions):
                yield selectors, {"display": style["display"]}
