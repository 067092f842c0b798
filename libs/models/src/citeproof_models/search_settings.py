"""The settings that choose search providers, and how many searches each makes. Admission's estimates use these."""

from collections import Counter
from decimal import Decimal
from itertools import cycle, islice
from typing import Annotated

from pydantic import Field
from pydantic_settings import NoDecode

from citeproof_contracts.runs import Depth, ModelSetup, Provider
from citeproof_contracts.values import CaseInsensitiveEnum
from citeproof_runtime.addresses import COMMA_LIST
from citeproof_runtime.settings import EnvironmentSettings

SEARCHES_PER_QUESTION = {Depth.QUICK: 2, Depth.STANDARD: 4, Depth.DEEP: 8}


class SearchProviderName(CaseInsensitiveEnum):
    CLAUDE = "claude"
    PERPLEXITY = "perplexity"
    BRAVE = "brave"
    SEARXNG = "searxng"
    WIKIPEDIA = "wikipedia"
    EUROPEPMC = "europepmc"
    OPENALEX = "openalex"
    CROSSREF = "crossref"
    NONE = "none"


# Perplexity's price is a high estimate that covers its model's tokens; its reply states the true cost.
SEARCH_USD = {SearchProviderName.PERPLEXITY: Decimal("0.01"), SearchProviderName.BRAVE: Decimal("0.005")}


class SearchSettings(EnvironmentSettings):
    web_providers: Annotated[tuple[SearchProviderName, ...], NoDecode, COMMA_LIST] = Field(
        default=(),
        description="Who answers `--web`, with commas: `claude`, `perplexity`, `brave`, `searxng`, `wikipedia`, "
        "`europepmc`, `openalex`, `crossref`, or `none`. Default: `claude` if the model is `anthropic`, else "
        "`wikipedia,europepmc`.",
    )

    claude_fetch: bool = Field(
        default=False,
        description="Let Claude open pages too, for sites that refuse citeproof's own fetcher. Claude bills a PDF "
        "whole, so one call can then cost more than its estimate.",
    )

    def claude_fetches(self, searches: int) -> int:
        """Return how many pages Claude may open itself. Our own fetcher reads the rest."""
        return max(1, searches // 2) if self.claude_fetch else 0

    def shares(self, setup: ModelSetup, searches: int) -> dict[SearchProviderName, int]:
        """Divide a question's searches among the providers, round-robin."""
        default = (
            (SearchProviderName.CLAUDE,)
            if setup.provider is Provider.ANTHROPIC
            else (SearchProviderName.WIKIPEDIA, SearchProviderName.EUROPEPMC)
        )
        chosen = [name for name in dict.fromkeys(self.web_providers or default) if name is not SearchProviderName.NONE]
        return Counter(islice(cycle(chosen), searches))
