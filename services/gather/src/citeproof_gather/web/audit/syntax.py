"""Parses links as Markdown and chat tools write them."""

import html
import re

# A URL may hold balanced brackets, as Wikipedia's do, and never ends in the sentence's punctuation.
_STEP = r"(?:[^\s<>()\[\]\"`|。，、；）】”]|\([^\s<>()]*\))"
URL = rf"(?i:https?://){_STEP}*(?:[^\s<>()\[\]\"`|。，、；）】”.,;:!?'’*]|\([^\s<>()]*\))"
LABEL = r"(?:\\.|[^\[\]\\\n]|\[[^\[\]\n]{0,200}\]){0,500}+"
TARGET = r"\(\s*+(?:<[^<>\n]*+>|(?:\\.|[^\s()]|\([^\s()]*+\))*+)(?:\s++(?:\"[^\"\n]*+\"|'[^'\n]*+'))?\s*+\)"

_URL = re.compile(URL)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&(?:amp|#\d+|#x[0-9a-f]+);", re.IGNORECASE)
_LINK = re.compile(rf"\[{LABEL}\]({TARGET})|({URL})")


def urls_in(text: str) -> tuple[str, ...]:
    """Return the distinct URLs in a text. If a link's text is itself a URL, only its target counts."""
    found = (target_of(link[1] or link[2]) for link in _LINK.finditer(text))
    return tuple(dict.fromkeys(filter(None, found)))


def target_of(target: str) -> str | None:
    """Return a link target's URL, or None for an in-page anchor, a file or an e-mail address."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPE.sub(r"\1", target))
    bare = text[1:-1].strip() if text.startswith("(") else text
    address = bare[1:].partition(">")[0].replace(" ", "%20") if bare.startswith("<") else bare.partition(" ")[0]
    return address if _URL.match(address) else None


def key_of(label: str) -> str:
    return " ".join(_ESCAPE.sub(r"\1", label).strip("[]^ ").casefold().split())
