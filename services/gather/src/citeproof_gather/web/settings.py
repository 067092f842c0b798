"""The operator's settings for web search and fetching."""

from importlib.metadata import PackageNotFoundError, version
from typing import Annotated, Self

from pydantic import AfterValidator, Field, HttpUrl, model_validator
from pydantic_settings import NoDecode

from citeproof_contracts.kinds.scope import Domain
from citeproof_models.model_settings import ApiKey
from citeproof_models.search_settings import SearchProviderName, SearchSettings
from citeproof_runtime.addresses import COMMA_LIST, AddressSettings

ROBOT_NAME = "citeproof"

BaseUrl = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)).rstrip("/"))]


class WebSettings(AddressSettings, SearchSettings):
    searxng_url: BaseUrl | None = Field(default=None, description="A SearXNG instance with the JSON format enabled.")
    perplexity_api_key: ApiKey = Field(default=None, description="Used only if `perplexity` is a provider.")
    perplexity_url: BaseUrl = Field(default="https://api.perplexity.ai", description="Perplexity's API.")
    brave_api_key: ApiKey = Field(default=None, description="Used only if `brave` is a provider.")
    brave_url: BaseUrl = Field(default="https://api.search.brave.com", description="Brave's API.")
    openalex_api_key: ApiKey = Field(default=None, description="Raises OpenAlex's free daily allowance.")
    openalex_url: BaseUrl = Field(default="https://api.openalex.org", description="OpenAlex's API.")
    crossref_url: BaseUrl = Field(default="https://api.crossref.org", description="Crossref's API.")
    wikipedia_url: BaseUrl = Field(default="https://en.wikipedia.org", description="The Wikipedia to search.")
    europepmc_url: BaseUrl = Field(
        default="https://www.ebi.ac.uk/europepmc/webservices/rest", description="Europe PMC's API."
    )
    blocked_domains: Annotated[tuple[Domain, ...], NoDecode, COMMA_LIST] = Field(
        default=(), description="Domains that no run reads, besides search engines and link shorteners; with commas."
    )
    web_contact: str = Field(
        default="",
        pattern=r"^[ -~]*$",
        description="Your URL or e-mail address, sent in the User-Agent. Without one, Wikipedia allows ten "
        "searches a minute and Crossref one a second.",
    )
    fetch_seconds: float = Field(default=30, gt=0, description="The most time for one page, redirects included.")
    fetch_cache_seconds: float = Field(default=3600, ge=0, description="How long a page that a search found is reused.")

    @model_validator(mode="after")
    def _providers_are_set_up(self) -> Self:
        needs = {
            SearchProviderName.SEARXNG: "searxng_url",
            SearchProviderName.PERPLEXITY: "perplexity_api_key",
            SearchProviderName.BRAVE: "brave_api_key",
        }
        for name, setting in needs.items():
            if name in self.web_providers and getattr(self, setting) is None:
                raise ValueError(f"CITEPROOF_WEB_PROVIDERS has {name}, which needs CITEPROOF_{setting.upper()}")
        return self

    @property
    def user_agent(self) -> str:
        try:
            release = version("citeproof")
        except PackageNotFoundError:
            release = version("citeproof-gather")
        return f"{ROBOT_NAME}/{release} ({self.web_contact or 'fact-checking robot'})"
