"""The operator's settings for embedding collections."""

from pydantic import Field

from citeproof_runtime.settings import EnvironmentSettings


class EmbeddingSettings(EnvironmentSettings):
    embeddings: bool = Field(default=True, description="Whether collections are embedded and searched by meaning too.")
