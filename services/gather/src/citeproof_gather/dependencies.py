"""The dependencies that are passed to each of gather's stage functions."""

from dataclasses import dataclass

from citeproof_gather.library.library import Library
from citeproof_gather.market.ranks import RankLookup
from citeproof_gather.web import Web
from citeproof_models.gateway import Gateway
from citeproof_runtime.resources import Resources


@dataclass(frozen=True)
class Dependencies:
    resources: Resources
    library: Library
    gateway: Gateway
    web: Web
    ranks: RankLookup
