"""Reword messages that name a command or a flag, so that they name the page's own control."""

import re

# Longer phrases come first. `api.js` applies the same list to the API's errors.
CONTROLS = (
    (r"Add documents with `citeproof add PATH`.*?`--web`", "Drop in some documents, or tick “Search the web”"),
    (r"`citeproof add PATH[^`]*` makes it", "adding a document to it makes it"),
    (r"Give an export with `--orders`.*?push `signals`,", "Choose an orders, products, inventory or reviews file,"),
    (r"run `citeproof industry` or `citeproof xray`", "run an industry report or an X-Ray"),
    (r"with `--decimal point` or `--decimal comma`", "under “If a file could be read in two ways”"),
    (r"with `--dates day-first` or `--dates month-first`", "under “If a file could be read in two ways”"),
    (r"with `--report`", "under “Choose market reports”"),
    (r"`--store-url`", "“Your store's address”"),
    (r"`--products`", "“Your products”"),
    (r"`--reviews`", "“Your reviews”"),
    (r"`--currency`", "“Currency of your prices”"),
    (r"`--web`", "“Search the web”"),
    (r"`--cited`", "“Check it against the pages that it links”"),
    (r"`?--password`?", "its password"),
    (r"`(?:--)?(?=[^`]+`(?:[^`]*`[^`]*`)*[^`]*$)", "“"),
    (r"`", "”"),
)


def for_page(message: str) -> str:
    for pattern, words in CONTROLS:
        message = re.sub(pattern, words, message)
    return message
