"""Loads a service's bootstrap module. Each takes a second or so to import, so a command loads only those it runs."""

from importlib import import_module
from types import ModuleType

from citeproof_contracts.services import SERVICES

__all__ = ["SERVICES", "import_bootstrap"]


def import_bootstrap(service: str) -> ModuleType:
    return import_module(f"citeproof_{service}.bootstrap")
