"""The values of a page's form controls."""

from lxml.html import HtmlElement

from citeproof_documents.check_boxes import box

CONTROLS = ("input", "select")


def drawn_box(element: HtmlElement) -> str:
    """Return the box that an ordinary element stands for, as in a page's own widgets, or "" if it stands for none."""
    state = element.get("aria-checked")
    return f" {box(ticked=state == 'true')} " if state and element.find(".//input") is None else ""


def control_text(control: HtmlElement) -> str:
    if control.tag == "select":
        return f" {', '.join(option.text_content() for option in control.iterfind('.//option[@selected]'))} "
    kind = control.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        # Pages also use boxes to open menus and side notes.
        is_switch = "toggle" in control.get("class", "")
        return "" if is_switch else f" {box(ticked=control.get('checked') is not None)} "
    return f" {control.get('value', '')} " if kind in ("text", "number", "date") else ""
