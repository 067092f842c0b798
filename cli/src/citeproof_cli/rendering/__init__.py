"""Reports in the terminal."""

from citeproof_cli.rendering.report import show

__all__ = ["show"]
