"""The local model for each role."""

import os
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    RERANKER = "reranker"
    JUDGE = "judge"
    EMBEDDER = "embedder"
    MULTILINGUAL_EMBEDDER = "multilingual_embedder"
    MULTILINGUAL_RERANKER = "multilingual_reranker"

    @property
    def setting(self) -> str:
        return f"CITEPROOF_{self.name}_MODEL"


@dataclass(frozen=True)
class Model:
    name: str  # A repository on the Hugging Face hub, or a folder.
    revision: str
    window: int  # The most tokens that it reads at once.

    @property
    def short_name(self) -> str:
        return self.name.rstrip("/").rpartition("/")[2]


PINNED = {
    Role.RERANKER: Model("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", 512),
    Role.JUDGE: Model("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb", 512),
    Role.EMBEDDER: Model("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 256),
    Role.MULTILINGUAL_EMBEDDER: Model(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 128
    ),
    Role.MULTILINGUAL_RERANKER: Model(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825", 512
    ),
}


def model_for(role: Role) -> Model:
    """The pinned model, unless the role's setting names a folder or `owner/name[@revision]`."""
    named = os.environ.get(role.setting, "").strip()
    if not named:
        return PINNED[role]
    name, _, revision = named.partition("@")
    return Model(name, revision or "main", PINNED[role].window)
