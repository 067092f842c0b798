"""The operator's settings for stored documents."""

from pydantic import Field

from citeproof_runtime.settings import EnvironmentSettings


class EmbeddingSettings(EnvironmentSettings):
    embeddings: bool = Field(default=True, description="Whether collections are embedded and searched by meaning too.")


class OriginalSettings(EnvironmentSettings):
    keep_originals: bool = Field(default=True, description="Whether the files that documents are read from are kept.")
