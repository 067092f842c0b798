"""The operator's settings for embedding collections."""

from pydantic import Field

from citeproof_runtime.settings import Environment


class SearchSettings(Environment):
    embeddings: bool = Field(default=True, description="Whether collections are embedded and searched by meaning too.")
