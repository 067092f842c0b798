import io
import os

import pytest

from citeproof_cli.web_contact import VARIABLE, ask_for_contact, load_saved_contact


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def command(monkeypatch, tmp_path):
    """Do what a command with `--web` does, in a fresh environment, and return what it said and the contact."""

    def run(typed=None, **variables):
        screen = io.StringIO() if typed is None else Terminal()
        with monkeypatch.context() as patch:
            for name, value in {"CITEPROOF_HOME": str(tmp_path / "home"), VARIABLE: "", **variables}.items():
                patch.setenv(name, value)
            patch.setattr("sys.stdin", type(screen)(typed))
            patch.setattr("sys.stderr", screen)
            load_saved_contact()
            ask_for_contact()
            return screen.getvalue(), os.environ[VARIABLE]

    return run


@pytest.mark.parametrize("contact", ["ann@acme.example", "https://acme.example/contact", ""])
def test_the_first_web_search_asks_and_later_ones_remember(command, contact):
    said, used = command(f"ann\n {contact} \n")
    assert (said.count("Enter for none"), used) == (2, contact)
    assert command("other@acme.example\n") == ("", contact)
    assert command(CITEPROOF_WEB_CONTACT="bo@acme.example") == ("", "bo@acme.example")


def test_without_a_terminal_it_names_the_setting_and_reads_nothing(command):
    said, used = command()
    assert (VARIABLE in said, used) == (True, "")


@pytest.mark.parametrize(
    "variables",
    [{"CITEPROOF_WEB_PROVIDERS": "europepmc"}, {"CITEPROOF_URL": "https://acme.example", "CITEPROOF_API_KEY": "key"}],
)
def test_it_is_not_asked_for_where_it_would_not_be_used(command, variables):
    assert command("ann@acme.example\n", **variables) == ("", "")
