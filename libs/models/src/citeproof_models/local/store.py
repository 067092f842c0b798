"""The cache of models that are ready to run."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs

from citeproof_contracts.errors import CiteproofError, Code
from citeproof_models.local import checksums
from citeproof_models.local.catalog import Model, Role, model_for

GRAPH = "model.onnx"
OVERFLOW_PROBE = "overflow.onnx"
# Raise this when the built graphs change, so that caches are rebuilt.
_GRAPH_VERSION = 2

Progress = Callable[[str, int, int], None]
"""Called with the current step, the bytes done and the total. The total is 0 when there is nothing to count."""


class ModelUnavailableError(CiteproofError):
    def __init__(self, role: Role, cause: str) -> None:
        super().__init__(
            Code.RESEARCH_NOT_CONFIGURED,
            f"The {role.replace('_', ' ')} model {model_for(role).name} {cause}. "
            f"Run once with access to huggingface.co, or set {role.setting} to a folder that holds the model.",
        )


def _cache() -> Path:
    return Path(os.environ.get("CITEPROOF_CACHE") or platformdirs.user_cache_path("citeproof")) / "models"


def folder_of(model: Model) -> Path:
    key = hashlib.sha256(f"{model.name}@{model.revision}/{_GRAPH_VERSION}".encode()).hexdigest()[:12]
    return _cache() / f"{model.short_name}-{key}"


def is_ready(role: Role) -> bool:
    """Return whether the model is in the cache. Its files are not read."""
    return folder_of(model_for(role)).is_dir()


def is_damaged(role: Role) -> bool:
    """Return whether the model is in the cache, but its files no longer match their checksums."""
    return is_ready(role) and not checksums.is_intact(folder_of(model_for(role)))


def prepare(roles: Iterable[Role], progress: Progress | None = None) -> None:
    """Download and convert whichever of these models the cache lacks, or holds damaged."""
    for role in roles:
        if not is_ready(role) or is_damaged(role):
            _build(role, progress)


def _build(role: Role, progress: Progress | None) -> None:
    # A process of its own gives back the memory that conversion takes, and keeps its imports out of this one.
    command = [sys.executable, "-P", "-m", "citeproof_models.local.build", role]
    last_line = "the conversion was stopped"
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as builder:
        for line in builder.stdout or ():
            match line.rstrip().split("\t"):
                case ["progress", what, done, total]:
                    if progress:
                        progress(what, int(done), int(total))
                case [text, *_] if text:
                    last_line = text
    if builder.returncode:
        state = f"fails its checksum in {_cache()}" if is_ready(role) else f"is not in {_cache()}"
        raise ModelUnavailableError(role, f"{state} and could not be fetched ({last_line[:300]})")
