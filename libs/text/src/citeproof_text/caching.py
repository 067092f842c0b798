"""A cache for what is derived from a whole document."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from citeproof_contracts.documents import Document

Derived = TypeVar("Derived")


def cached_per_document(derive: Callable[[Document], Derived]) -> Callable[[Document], Derived]:
    """Keep each result for as long as its document is in memory. A result must not refer to its document."""
    results: WeakKeyDictionary[Document, Derived] = WeakKeyDictionary()

    @wraps(derive)
    def cached(document: Document) -> Derived:
        if (result := results.get(document)) is None:
            result = results[document] = derive(document)
        return result

    return cached
