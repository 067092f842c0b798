"""Which sources are not independent of each other for one fact."""

from collections.abc import Mapping, Sequence

from citeproof_contracts.evidence import Quote, Source


def origins_of(quotes: Sequence[Quote], sources: Mapping[str, Source]) -> dict[str, str]:
    """The origin of each quoted source, named after the first of its publishers."""
    return {quote.source_ref: sources[quote.source_ref].publisher for quote in quotes}
