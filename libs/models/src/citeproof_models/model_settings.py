"""The settings that choose models. Admission records the choice on each run."""

import re
from decimal import Decimal
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, AnyHttpUrl, Field, SecretStr

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_contracts.runs import ModelSetup, Provider
from citeproof_contracts.values import CaseInsensitiveEnum, Value
from citeproof_runtime.addresses import NetworkSettings

_PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".svc", ".lan", ".home.arpa")


def _validate_api_key(key: SecretStr | None) -> SecretStr | None:
    """Strip a key, and check that it is valid in an HTTP header.

    A key read from a file ends in a line break, and an HTTP client's error for a bad header quotes the header.
    """
    bare = key.get_secret_value().strip() if key else ""
    if not re.fullmatch(r"[!-~]*", bare):
        raise ValueError("a key may contain only ASCII letters, digits and punctuation")
    return SecretStr(bare) if bare else None


ApiKey = Annotated[SecretStr | None, AfterValidator(_validate_api_key)]


class Task(CaseInsensitiveEnum):
    """What a hosted model is asked to do. Each has its own model."""

    PLAN = "plan"
    SPLIT = "split"
    EXTRACT = "extract"
    RESEARCH = "research"
    WRITE = "write"
    LABEL = "label"
    REVIEW = "review"


CLAUDE = {
    Task.PLAN: "claude-haiku-5-5",
    Task.SPLIT: "claude-haiku-5-5",
    Task.EXTRACT: "claude-sonnet-5-6",
    Task.RESEARCH: "claude-sonnet-5-6",
    Task.WRITE: "claude-sonnet-5-6",
    Task.LABEL: "claude-haiku-5-5",
    Task.REVIEW: "claude-opus-5-6",
}


class Rates(Value):
    """USD per million tokens, and per thousand searches. Cached tokens cost as input unless their rates are given."""

    input: Decimal = Field(ge=0)
    output: Decimal = Field(ge=0)
    cache_read: Decimal | None = Field(default=None, ge=0)
    cache_write: Decimal | None = Field(default=None, ge=0)
    searches: Decimal = Field(default=Decimal(10), ge=0)


class ModelSettings(NetworkSettings):
    model: Provider = Field(default=Provider.LOCAL, description="`local`, `anthropic` or `openai-compatible`.")
    model_name: str | None = Field(default=None, description="The hosted model for each task that names none.")
    plan_model: str | None = Field(default=None, description="Plans a report's questions.")
    split_model: str | None = Field(default=None, description="Splits a compound claim into parts.")
    extract_model: str | None = Field(default=None, description="Extracts claims and figures from findings.")
    research_model: str | None = Field(default=None, description="Drives Claude's web search and fetch.")
    write_model: str | None = Field(default=None, description="Writes briefs and reports.")
    label_model: str | None = Field(default=None, description="Labels quotes that the local judge is unsure of.")
    review_model: str | None = Field(default=None, description="Decides the close calls among those.")
    model_prices: dict[str, Rates] = Field(
        default={}, description='Prices that override the built-in ones: `{"MODEL": {"input": 2, "output": 10}}`.'
    )
    model_timeout_seconds: float = Field(default=300, gt=0, description="How long a hosted model may stay silent.")
    model_concurrency: int = Field(
        default=4, ge=1, description="The most calls that a service has open at a model server in your own network."
    )
    anthropic_api_key: ApiKey = Field(
        default=None, validation_alias="ANTHROPIC_API_KEY", description="Used only with `CITEPROOF_MODEL=anthropic`."
    )
    anthropic_base_url: AnyHttpUrl = Field(
        default=AnyHttpUrl("https://api.anthropic.com"),
        validation_alias="ANTHROPIC_BASE_URL",
        description="Claude's API, without `/v1`.",
    )
    openai_base_url: AnyHttpUrl | None = Field(
        default=None, validation_alias="OPENAI_BASE_URL", description="An OpenAI-compatible server, with its `/v1`."
    )
    openai_api_key: ApiKey = Field(
        default=None, validation_alias="OPENAI_API_KEY", description="That server's key, if it wants one."
    )

    @property
    def setup(self) -> ModelSetup:
        if self.model is Provider.LOCAL:
            return ModelSetup()
        defaults = CLAUDE if self.model is Provider.ANTHROPIC else {}
        models = {task.value: getattr(self, f"{task}_model") or self.model_name or defaults.get(task) for task in Task}
        if self.model is Provider.OPENAI_COMPATIBLE:
            del models[Task.RESEARCH]
            if not self.server or not all(models.values()):
                needs = "CITEPROOF_MODEL=openai-compatible needs OPENAI_BASE_URL and CITEPROOF_MODEL_NAME"
                raise CiteproofError(Code.RESEARCH_NOT_CONFIGURED, needs)
        return ModelSetup.model_validate({"provider": self.model, "models": models, "server": self.server})

    @property
    def server(self) -> str | None:
        """The OpenAI-compatible server's host and port. A different server counts as a different provider."""
        url = self.openai_base_url if self.model is Provider.OPENAI_COMPATIBLE else None
        return f"{url.host}:{url.port}" if url else None

    @property
    def base_url(self) -> str:
        return str(self.anthropic_base_url if self.model is Provider.ANTHROPIC else self.openai_base_url).rstrip("/")

    @property
    def missing_key(self) -> str | None:
        missing = self.model is Provider.ANTHROPIC and self.anthropic_api_key is None
        return "CITEPROOF_MODEL=anthropic needs ANTHROPIC_API_KEY" if missing else None

    @property
    def self_hosted(self) -> bool:
        """Whether the models run on an OpenAI-compatible server in the operator's own network, and so bill nothing."""
        if self.server is None:
            return False
        host = urlsplit(self.base_url).hostname or ""
        try:
            return not ip_address(host).is_global
        except ValueError:
            return "." not in host or host.endswith(_PRIVATE_SUFFIXES)
