"""A fresh local stack for one measurement."""

from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.command import Command


@contextmanager
def fresh_stack(**settings):
    """The command, with its stack up, and a scratch folder."""
    with TemporaryDirectory() as name:
        citeproof = Command(CITEPROOF_HOME=Path(name) / "home", **settings)
        citeproof("up")
        try:
            yield citeproof, Path(name)
        finally:
            citeproof("down")
