"""The user's own contact address, without which Wikipedia and Crossref answer few requests."""

import os
import re
import sys
from pathlib import Path

from citeproof_cli import output
from citeproof_cli.stack.home import Home, write_private

VARIABLE = "CITEPROOF_WEB_CONTACT"
_CONTACT = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)+|https?://[!-'*-~]+", re.ASCII)
_WHY = "Wikipedia and Crossref answer several times as many searches if each names your e-mail address or URL."


def load_saved_contact() -> None:
    """Put the saved contact in the environment, where the local stack reads it, unless one is set there."""
    if not os.environ.get(VARIABLE) and _file().is_file() and (saved := _file().read_text().strip()):
        os.environ[VARIABLE] = saved


def ask_for_contact() -> None:
    """Before a web search on the local stack, ask once for the contact. Without a terminal, say how to set it."""
    from citeproof_client import discovery

    if os.environ.get(VARIABLE) or discovery.deployment() or _file().exists() or not _is_wanted():
        return
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        output.say(f"{_WHY} Set {VARIABLE} to yours.")
        return
    output.say(f"{_WHY} It is sent with every search and to every site that is read, and is kept in {_file()}.")
    while (contact := _prompt()) and not _CONTACT.fullmatch(contact):
        output.say("That is neither an e-mail address nor a URL that starts with https://")
    _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(_file(), contact)
    load_saved_contact()


def _prompt() -> str:
    print("Your e-mail address or URL (Enter for none): ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _file() -> Path:
    return Home.chosen().path / "web-contact"


def _is_wanted() -> bool:
    from pydantic import ValidationError

    from citeproof_models.model_settings import ModelSettings
    from citeproof_models.search_settings import SearchProviderName, SearchSettings

    try:
        providers = SearchSettings().shares(ModelSettings().setup, len(SearchProviderName))
    except ValidationError:
        # Starting the stack reports what is wrong.
        return False
    return SearchProviderName.WIKIPEDIA in providers or SearchProviderName.CROSSREF in providers
