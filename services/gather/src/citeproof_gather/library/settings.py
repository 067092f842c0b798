"""The operator's settings for stored documents."""

import tempfile
from pathlib import Path

from pydantic import Field

from citeproof_runtime.settings import EnvironmentSettings


class EmbeddingSettings(EnvironmentSettings):
    embeddings: bool = Field(default=True, description="Whether collections are embedded and searched by meaning too.")


class IndexSettings(EnvironmentSettings):
    index_folder: Path | None = Field(
        default=None,
        description="A local disk for gather's search indexes. Default: the system's temporary folder; for the local "
        "stack, `indexes` in `CITEPROOF_HOME`.",
    )

    @property
    def folder(self) -> Path:
        return self.index_folder or Path(tempfile.gettempdir())


class OriginalSettings(EnvironmentSettings):
    keep_originals: bool = Field(default=True, description="Whether the files that documents are read from are kept.")
