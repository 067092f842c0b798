"""The profile of the local model for each role."""

import hashlib
import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

HEADS = Path(__file__).with_name("heads")


class Role(StrEnum):
    RERANKER = "reranker"
    JUDGE = "judge"
    LARGE_JUDGE = "large_judge"
    EMBEDDER = "embedder"
    READER = "reader"
    MULTILINGUAL_EMBEDDER = "multilingual_embedder"
    MULTILINGUAL_RERANKER = "multilingual_reranker"
    MULTILINGUAL_JUDGE = "multilingual_judge"

    @property
    def setting(self) -> str:
        return f"CITEPROOF_{self.name}_MODEL"


JUDGES = (Role.JUDGE, Role.LARGE_JUDGE, Role.MULTILINGUAL_JUDGE)


@dataclass(frozen=True)
class Model:
    name: str  # A repository on the Hugging Face hub, or a folder.
    revision: str
    window: int  # The most tokens that it reads at once.
    sha256: str = ""  # Of the published `model.safetensors`. Only pinned models have one.

    @property
    def short_name(self) -> str:
        return self.name.rstrip("/").rpartition("/")[2]

    @property
    def head_file(self) -> Path:
        """Where a pinned judge's fitted head is kept."""
        return HEADS / f"{self.short_name}.json"


PINNED = {
    Role.RERANKER: Model(
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
        window=512,
        sha256="821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    ),
    Role.JUDGE: Model(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        window=512,
        sha256="06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    ),
    Role.LARGE_JUDGE: Model(
        "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        revision="b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        window=512,
        sha256="c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
    ),
    Role.EMBEDDER: Model(
        "sentence-transformers/all-MiniLM-L6-v2",
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        window=256,
        sha256="53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
    Role.READER: Model(
        "deepset/tinyroberta-squad2",
        revision="12b287c9df677e28b07f0a023850dba68c997dbf",
        window=384,
        sha256="39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
    ),
    Role.MULTILINGUAL_EMBEDDER: Model(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        window=128,
        sha256="eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
    Role.MULTILINGUAL_RERANKER: Model(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        revision="1427fd652930e4ba29e8149678df786c240d8825",
        window=512,
        sha256="5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
    ),
    Role.MULTILINGUAL_JUDGE: Model(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        revision="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
        window=512,
        sha256="7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    ),
}


def model_for(role: Role) -> Model:
    """Return the pinned model, unless the role's setting names a folder or `owner/name[@revision]`.

    An operator's own judge is also the large judge, unless that is set too, so that no default overrules it.
    """
    named = os.environ.get(role.setting, "").strip()
    if not named and role is Role.LARGE_JUDGE and model_for(Role.JUDGE) != PINNED[Role.JUDGE]:
        return model_for(Role.JUDGE)
    if not named or named == PINNED[role].name:
        return PINNED[role]
    name, _, revision = named.partition("@")
    return Model(name, _folder_revision(Path(name)) or revision or "main", PINNED[role].window)


def _folder_revision(folder: Path) -> str | None:
    """Return a hash of the sizes and times of a folder's files, so that a changed file makes it another model."""
    if not folder.is_dir():
        return None
    files = (path for pattern in ("[!.]*", "onnx/*") for path in sorted(folder.glob(pattern)) if path.is_file())
    stamps = [(path.name, (stat := path.stat()).st_size, stat.st_mtime_ns) for path in files]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]


def pinned_with(sha256: str) -> Model | None:
    """Return the pinned model that has these weights, wherever they were read from."""
    return next((model for model in PINNED.values() if model.sha256 == sha256), None)


def fingerprint() -> dict[str, str]:
    """Return `name@revision` for each role, plus the hash of its fitted head. It needs no download and no cache."""
    return {role.value: _describe(model_for(role)) for role in Role}


def _describe(model: Model) -> str:
    name = f"{model.name}@{model.revision[:12]}"
    if model.sha256 and model.head_file.exists():
        return f"{name}+{hashlib.sha256(model.head_file.read_bytes()).hexdigest()[:8]}"
    return name
