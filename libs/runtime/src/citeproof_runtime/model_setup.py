"""The operator's choice of models, which admission stamps on each run."""

from pydantic import Field

from citeproof_contracts.runs import ModelSetup, Provider
from citeproof_runtime.settings import Environment


class ModelChoice(Environment):
    model: Provider = Field(default=Provider.LOCAL, description="`local`, `anthropic` or `openai-compatible`.")

    @property
    def setup(self) -> ModelSetup:
        return ModelSetup(provider=self.model)
