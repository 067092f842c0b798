"""The names of the five services. The CLI only launches them."""

from importlib import import_module
from types import ModuleType

SERVICES = ("admission", "gather", "verify", "synthesize", "publish")


def import_bootstrap(service: str) -> ModuleType:
    return import_module(f"citeproof_{service}.bootstrap")
