"""Access to an office file's XML by local names, since strict and transitional files use different namespaces."""

from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)


def parse_xml(markup: bytes) -> Element:
    return etree.fromstring(markup, _PARSER)


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)


def property_value(element: Element, path: str, name: str = "val") -> str | None:
    """Return the value of the property at `path`: "" if it is present without one, None if it is absent."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    return None if found is None else attribute(found, name) or ""


def nearest_descendants(element: Element, *names: str) -> Iterator[Element]:
    """Yield the nearest descendants with these names, through wrappers such as links, controls and insertions."""
    for child in element:
        if name_of(child) in names:
            yield child
        else:
            yield from nearest_descendants(child, *names)
